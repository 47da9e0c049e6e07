#pragma once

#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

extern "C" {
__constant__ StructOfArrays constantArrays[2];  // NOLINT(misc-definitions-in-headers): one kernel includes this
}

/// Takes its pointers from constant memory. That is where a kernel's arguments live anyway.
__global__ void borisConstantPointers(BorisProblem problem) {
    for (long long i = threadInGrid(); i < problem.particles; i += threadsInGrid()) {
        for (int step = 0; step < problem.steps; ++step)
            stepInMemory<double>(constantArrays[0], constantArrays[1], i, problem);
    }
}

}  // namespace larmor::lab
