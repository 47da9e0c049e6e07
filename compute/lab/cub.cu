#include "lab/cub.h"

#include "lab/kernels/column_cub.cuh"

namespace larmor::lab {

cudaError_t queueCub(Matrix matrix, float* sums, const long long* starts, void* scratch, size_t& scratchBytes,
                     cudaStream_t stream) {
    return sumByCub(matrix, sums, starts, scratch, scratchBytes, stream);
}

}  // namespace larmor::lab
