#pragma once

#include <cuda_runtime_api.h>

#include "lab/kernels/column_matrix.h"

namespace larmor::lab {

/// sumByCub, for code that nvcc does not compile. CUB launches from the host, so NVRTC cannot build it.
cudaError_t queueCub(Matrix matrix, float* sums, const long long* starts, void* scratch, size_t& scratchBytes,
                     cudaStream_t stream);

}  // namespace larmor::lab
