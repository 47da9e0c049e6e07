#include "cuda/cuda_backend.h"
#include "lab/gpu.h"

namespace larmor::lab {

std::unique_ptr<Gpu> openGpu(int /*device*/) {
    throw Error(cudaStatus().whyUnavailable);
}

}  // namespace larmor::lab
