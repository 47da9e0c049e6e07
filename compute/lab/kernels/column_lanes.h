#pragma once

#include "lab/kernels/column_matrix.h"

namespace larmor::lab {

/// Keeps 32 independent partial sums, which the compiler puts in SIMD lanes.
static inline void sumColumnsInLanes(Matrix m, float* sums, long long first, long long last) {
    constexpr int lanes = 32;
    for (long long column = first; column < last; ++column) {
        const float* values = m.values + m.indexOf(0, column);
        float partial[lanes]{};
        int row = 0;
        for (; row + lanes <= m.rows; row += lanes) {
            for (int i = 0; i < lanes; ++i) partial[i] += values[row + i];
        }
        float sum = 0;
        for (; row < m.rows; ++row) sum += values[row];
        for (const float part : partial) sum += part;
        sums[column] = sum;
    }
}

}  // namespace larmor::lab
