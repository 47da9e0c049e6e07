#include "lab/cpu_loops.h"
#include "lab/kernels/add_in_place_loop.h"
#include "lab/kernels/boris_naive.h"
#include "lab/kernels/chain_folded.h"
#include "lab/kernels/column_loop.h"
#include "lab/kernels/vector_add_loop.h"

namespace larmor::lab {

void ScalarLoops::boris(ArrayOfStructs<Packed> position, ArrayOfStructs<Packed> velocity, BorisProblem problem,
                        Count first, Count last) {
    borisNaive(position, velocity, problem, first, last);
}

void ScalarLoops::addInPlace(float* a, const float* b, Count first, Count last) {
    addInPlaceLoop(a, b, first, last);
}

void ScalarLoops::sumColumns(Matrix matrix, float* sums, Count first, Count last) {
    lab::sumColumns(matrix, sums, first, last);
}

void ScalarLoops::addVectors(const float* a, const float* b, float* c, Count first, Count last) {
    addVectorsLoop(a, b, c, first, last);
}

unsigned ScalarLoops::folded(int length, unsigned k) {
    return foldedChain(length, k);
}

}  // namespace larmor::lab
