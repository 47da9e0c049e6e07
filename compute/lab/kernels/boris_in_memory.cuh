#pragma once

#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

/// The version that people write first: every step reads and writes global memory.
template <class Layout, class Literal>
__global__ void borisInMemory(Layout position, Layout velocity, BorisProblem problem) {
    for (long long i = threadInGrid(); i < problem.particles; i += threadsInGrid()) {
        for (int step = 0; step < problem.steps; ++step) stepInMemory<Literal>(position, velocity, i, problem);
    }
}

}  // namespace larmor::lab
