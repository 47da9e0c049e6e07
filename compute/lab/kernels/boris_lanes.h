#pragma once

#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"

namespace larmor::lab {

/// Takes a block of particles through all its steps. The inner loop's turns are independent, so the compiler gives
/// each a SIMD lane, and several vectors are in flight at once.
static inline void borisLanes(StructOfArrays position, StructOfArrays velocity, BorisProblem problem, long long first,
                              long long last) {
    constexpr int lanes = 128;
    for (long long start = first; start < last; start += lanes) {
        alignas(64) float x[lanes]{}, y[lanes]{}, z[lanes]{}, vx[lanes]{}, vy[lanes]{}, vz[lanes]{};
        const int count = last - start < lanes ? int(last - start) : lanes;
        for (int i = 0; i < count; ++i) {
            x[i] = position.x(start + i), y[i] = position.y(start + i), z[i] = position.z(start + i);
            vx[i] = velocity.x(start + i), vy[i] = velocity.y(start + i), vz[i] = velocity.z(start + i);
        }
        for (int step = 0; step < problem.steps; ++step) {
            for (int i = 0; i < lanes; ++i) {
                kick<float>(vx[i], vy[i], vz[i], problem);
                x[i] += problem.dt * vx[i];
                y[i] += problem.dt * vy[i];
                z[i] += problem.dt * vz[i];
            }
        }
        for (int i = 0; i < count; ++i) {
            position.x(start + i) = x[i], position.y(start + i) = y[i], position.z(start + i) = z[i];
            velocity.x(start + i) = vx[i], velocity.y(start + i) = vy[i], velocity.z(start + i) = vz[i];
        }
    }
}

}  // namespace larmor::lab
