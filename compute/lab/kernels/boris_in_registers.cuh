#pragma once

#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

/// Loads a particle once, takes every step in registers, and stores it once.
template <class Literal>
__global__ void borisInRegisters(StructOfArrays position, StructOfArrays velocity, BorisProblem problem) {
    for (long long i = threadInGrid(); i < problem.particles; i += threadsInGrid()) {
        stepsInRegisters<Literal>(position, velocity, i, problem);
    }
}

}  // namespace larmor::lab
