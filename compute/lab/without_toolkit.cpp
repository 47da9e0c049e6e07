#include "cuda/cuda_backend.h"
#include "lab/gpu.h"

namespace larmor::lab {

void checkCompiles(const KernelSource& /*source*/) {
    throw Error(cudaStatus().whyUnavailable);
}

std::unique_ptr<Gpu> openGpu(int /*device*/, bool /*spaced*/) {
    throw Error(cudaStatus().whyUnavailable);
}

}  // namespace larmor::lab
