#include "cuda/push_kernel.h"

#include <utility>

#include "cuda/nvrtc.h"

namespace larmor {

PushKernel::PushKernel(KernelSpec spec, int architecture) : spec_(std::move(spec)) {
    const std::vector<char> cubin = compilePushKernel(spec_, architecture);
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), "load the kernel");
    library_.reset(library);
    check(cudaLibraryGetKernel(&kernel_, library, "push"), "find the kernel");
    check(cudaFuncGetAttributes(&attributes_, kernel_), "describe the kernel");
}

int PushKernel::residentBlocks(int blockSize) const {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_, blockSize, 0), "work out the occupancy");
    return blocks;
}

}  // namespace larmor
