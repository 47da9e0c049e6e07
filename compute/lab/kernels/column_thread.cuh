#pragma once

#include "lab/kernels/column_matrix.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

/// A thread for each column. A warp's 32 loads are a whole column apart.
__global__ void sumByThread(Matrix m, float* sums) {
    const long long column = threadInGrid();
    if (column >= m.columns) return;
    float sum = 0;
    for (int row = 0; row < m.rows; ++row) sum += m.at(row, column);
    sums[column] = sum;
}

}  // namespace larmor::lab
