#pragma once

#include "lab/kernels/column_matrix.h"
#include "lab/kernels/grid_stride.cuh"
#include "lab/kernels/warp_sum.cuh"

namespace larmor::lab {

/// A warp for each column: no shared memory, and no barrier.
__global__ void sumByWarp(Matrix m, float* sums) {
    const long long column = threadInGrid() / 32;
    const int lane = int(threadIdx.x % 32);
    if (column >= m.columns) return;
    float sum = 0;
    for (int row = lane; row < m.rows; row += 32) sum += m.at(row, column);
    sum = warpSum(sum);
    if (lane == 0) sums[column] = sum;
}

}  // namespace larmor::lab
