#pragma once

#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"

namespace larmor::lab {

/// One particle after another. Each step waits for the last, so most of the core stands idle.
static inline void borisNaive(ArrayOfStructs<Packed> position, ArrayOfStructs<Packed> velocity, BorisProblem problem,
                              long long first, long long last) {
    for (long long i = first; i < last; ++i) stepsInRegisters<float>(position, velocity, i, problem);
}

}  // namespace larmor::lab
