#pragma once

#include "backend/backend.h"
#include "cuda/check.h"

namespace larmor {

/// One scene's push kernel, compiled and loaded on the current device.
class PushKernel {
public:
    PushKernel(KernelSpec spec, int architecture);

    const KernelSpec& spec() const { return spec_; }
    const void* function() const { return kernel_; }
    int registers() const { return attributes_.numRegs; }
    int largestBlock() const { return attributes_.maxThreadsPerBlock; }
    int residentBlocks(int blockSize) const;

private:
    KernelSpec spec_;
    CudaOwner<cudaLibrary_t, cudaLibraryUnload> library_;
    cudaKernel_t kernel_ = nullptr;
    cudaFuncAttributes attributes_{};
};

}  // namespace larmor
