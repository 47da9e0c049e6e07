#pragma once

#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

/// A thread for each element, however the launch groups them into blocks.
__global__ void addVectors(const float* a, const float* b, float* c, long long n) {
    const long long i = threadInGrid();
    if (i < n) c[i] = a[i] + b[i];
}

}  // namespace larmor::lab
