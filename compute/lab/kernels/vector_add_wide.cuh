#pragma once

#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

/// A thread for each four elements, moved 16 bytes at a time. The last thread takes what is left over.
__global__ void addVectorsWide(const float* a, const float* b, float* c, long long n) {
    const long long first = 4 * threadInGrid();
    if (first + 4 <= n) {
        const float4 p = *reinterpret_cast<const float4*>(a + first);
        const float4 q = *reinterpret_cast<const float4*>(b + first);
        *reinterpret_cast<float4*>(c + first) = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
    } else {
        for (long long i = first; i < n; ++i) c[i] = a[i] + b[i];
    }
}

}  // namespace larmor::lab
