#pragma once

#include "lab/kernels/both_sides.h"

namespace larmor::lab {

/// Column-major.
struct Matrix {
    const float* values;
    long long columns;
    int rows;
    int pitch;  ///< the rows, or more if columns are padded

    BOTH_SIDES long long indexOf(int row, long long column) const { return column * pitch + row; }
    BOTH_SIDES float at(int row, long long column) const { return values[indexOf(row, column)]; }
};

}  // namespace larmor::lab
