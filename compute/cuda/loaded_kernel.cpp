#include "cuda/loaded_kernel.h"

namespace larmor {

KernelTraits::KernelTraits(const void* function) : function_(function) {
    check(cudaFuncGetAttributes(&attributes_, function_), "describe the kernel");
}

int KernelTraits::residentBlocks(int blockSize) const {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function_, blockSize, 0), "work out the occupancy");
    return blocks;
}

double occupancyOf(const Queue& queue, int blocks, int blockSize) {
    return double(blocks * wholeWarps(blockSize)) / queue.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

LoadedKernel::LoadedKernel(const CompiledKernel& compiled) {
    const char* code = compiled.cubin.empty() ? compiled.ptx.c_str() : compiled.cubin.data();
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, code, nullptr, nullptr, 0, nullptr, nullptr, 0), "load the kernel");
    library_.reset(library);
    cudaKernel_t kernel = nullptr;
    check(cudaLibraryGetKernel(&kernel, library, compiled.symbol.c_str()), "find the kernel");
    traits_.emplace(kernel);
}

void* LoadedKernel::variable(const char* symbol) const {
    void* address = nullptr;
    check(cudaLibraryGetGlobal(&address, nullptr, library_.get(), symbol), "find a kernel's variable");
    return address;
}

}  // namespace larmor
