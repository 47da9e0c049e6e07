#pragma once

#include "lab/kernels/column_matrix.h"
#include "lab/kernels/grid_stride.cuh"
#include "lab/kernels/warp_sum.cuh"

namespace larmor::lab {

/// A warp for each column, with 16 bytes a load. The pitch must be a multiple of 4.
__global__ void sumByWideLoads(Matrix m, float* sums) {
    const long long column = threadInGrid() / 32;
    const int lane = int(threadIdx.x % 32);
    if (column >= m.columns) return;
    const float* values = m.values + m.indexOf(0, column);
    const int quads = m.rows / 4;
    float sum = 0;
    for (int quad = lane; quad < quads; quad += 32) {
        const float4 four = reinterpret_cast<const float4*>(values)[quad];
        sum += (four.x + four.y) + (four.z + four.w);
    }
    if (4 * quads + lane < m.rows) sum += values[4 * quads + lane];
    sum = warpSum(sum);
    if (lane == 0) sums[column] = sum;
}

}  // namespace larmor::lab
