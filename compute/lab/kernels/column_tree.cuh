#pragma once

#include "lab/kernels/column_matrix.h"

namespace larmor::lab {

/// Blocks of 64 × 4: 64 threads share a column, then halve their partial sums in shared memory.
__global__ void sumByTree(Matrix m, float* sums) {
    __shared__ float partial[4][64];
    const long long column = 4LL * blockIdx.x + threadIdx.y;
    const int lane = int(threadIdx.x);
    float* mine = partial[threadIdx.y];
    float sum = 0;
    // A thread past the last column must not return: the others wait for it at each barrier.
    if (column < m.columns) {
        for (int row = lane; row < m.rows; row += 64) sum += m.at(row, column);
    }
    mine[lane] = sum;
    for (int half = 32; half > 0; half /= 2) {
        __syncthreads();  // within one warp too: its threads need not run in step
        if (lane < half) mine[lane] += mine[lane + half];
    }
    if (lane == 0 && column < m.columns) sums[column] = mine[0];
}

}  // namespace larmor::lab
