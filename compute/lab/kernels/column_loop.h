#pragma once

#include "lab/kernels/column_matrix.h"

namespace larmor::lab {

/// Each addition waits for the last. The compiler may not reorder them, since that would change the rounding.
static inline void sumColumns(Matrix m, float* sums, long long first, long long last) {
    for (long long column = first; column < last; ++column) {
        float sum = 0;
        for (int row = 0; row < m.rows; ++row) sum += m.at(row, column);
        sums[column] = sum;
    }
}

}  // namespace larmor::lab
