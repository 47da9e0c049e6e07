#pragma once

#include <string>
#include <vector>

#include "cuda/kernel_source.h"

namespace larmor {

/// Throws, with the reason, unless an NVRTC library is found that can compile a kernel.
void requireNvrtc();

struct CompiledKernel {
    std::vector<char> cubin;  ///< empty if the toolkit does not know the architecture
    std::string symbol;
    std::string ptx;
};

/// Compiles for an architecture such as 90. This needs no GPU.
CompiledKernel compileKernel(const KernelSource& source, int architecture);

}  // namespace larmor
