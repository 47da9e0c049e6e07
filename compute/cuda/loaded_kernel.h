#pragma once

#include <optional>

#include "cuda/check.h"
#include "cuda/nvrtc.h"

namespace larmor {

/// What the current device says of a kernel.
class KernelTraits {
public:
    explicit KernelTraits(const void* function);

    const void* function() const { return function_; }
    int registers() const { return attributes_.numRegs; }
    int largestBlock() const { return attributes_.maxThreadsPerBlock; }

    /// The blocks that one multiprocessor can hold at once.
    int residentBlocks(int blockSize) const;

private:
    const void* function_;
    cudaFuncAttributes attributes_{};
};

/// The share of a multiprocessor's warp slots that `blocks` fill.
double occupancyOf(const Queue& queue, int blocks, int blockSize);

/// A kernel compiled by NVRTC and loaded on the current device.
class LoadedKernel {
public:
    explicit LoadedKernel(const CompiledKernel& compiled);
    LoadedKernel(const KernelSource& source, int architecture) : LoadedKernel(compileKernel(source, architecture)) {}

    const KernelTraits& traits() const { return *traits_; }

    /// The device address of a `__constant__` or `__device__` variable.
    void* variable(const char* symbol) const;

private:
    CudaOwner<cudaLibrary_t, cudaLibraryUnload> library_;
    std::optional<KernelTraits> traits_;
};

}  // namespace larmor
