#include "cuda/cuda_backend.h"
#include "support/error.h"

namespace larmor {

const CudaStatus& cudaStatus() {
    static const CudaStatus status{{}, "this copy of Larmor was built without the CUDA Toolkit"};
    return status;
}

std::unique_ptr<Backend> makeCudaBackend(int /*device*/) {
    throw Error(cudaStatus().whyUnavailable);
}

}  // namespace larmor
