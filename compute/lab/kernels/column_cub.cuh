#pragma once

#include <cub/device/device_segmented_reduce.cuh>

#include "lab/kernels/column_matrix.h"

namespace larmor::lab {

/// Column c is the segment from starts[c] to starts[c + 1]. With no scratch, this only says how much it needs.
inline cudaError_t sumByCub(Matrix m, float* sums, const long long* starts, void* scratch, size_t& scratchBytes,
                            cudaStream_t stream) {
    return cub::DeviceSegmentedReduce::Sum(scratch, scratchBytes, m.values, sums, m.columns, starts, starts + 1,
                                           stream);
}

}  // namespace larmor::lab
