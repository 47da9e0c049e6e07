#pragma once

#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

/// Reads all of a position before it writes any. Written as three `+=`, each load of SoA must wait for the store before
/// it, since the arrays might overlap.
__global__ void borisGroupedLoads(StructOfArrays position, StructOfArrays velocity, BorisProblem problem) {
    for (long long i = threadInGrid(); i < problem.particles; i += threadsInGrid()) {
        for (int step = 0; step < problem.steps; ++step) {
            float vx = velocity.x(i), vy = velocity.y(i), vz = velocity.z(i);
            kick<double>(vx, vy, vz, problem);
            velocity.x(i) = vx, velocity.y(i) = vy, velocity.z(i) = vz;
            const float x = position.x(i), y = position.y(i), z = position.z(i);
            position.x(i) = x + problem.dt * vx;
            position.y(i) = y + problem.dt * vy;
            position.z(i) = z + problem.dt * vz;
        }
    }
}

}  // namespace larmor::lab
