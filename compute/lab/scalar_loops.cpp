#include "lab/cpu_loops.h"
#include "lab/kernels/add_in_place_loop.h"
#include "lab/kernels/boris_naive.h"
#include "lab/kernels/chain_folded.h"
#include "lab/kernels/column_loop.h"
#include "lab/kernels/vector_add_loop.h"

namespace larmor::lab {

/// A copy with this file's flags, which the linker cannot exchange for another file's.
template <auto Function, class... Arguments>
[[gnu::flatten]] static auto scalar(Arguments... arguments) -> decltype(Function(arguments...)) {
    return Function(arguments...);
}

const ScalarLoops scalarLoops{
    {scalar<addInPlaceLoop>, scalar<sumColumns>, scalar<addVectorsLoop>}, scalar<borisNaive>, scalar<foldedChain>};

}  // namespace larmor::lab
