#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "cuda/check.h"
#include "kernel/math/portable.h"

// For nvcc's kernels, which have a thread for each of some items.
namespace larmor {

constexpr int blockSize = 256;

__device__ inline Count threadNumber() {
    return Count(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline Count threadCount() {
    return Count(gridDim.x) * blockDim.x;
}

/// A thread an item. Few blocks, each striding through gigabytes of an OpenGL buffer, would be 15 times slower.
template <class... Parameters>
void launch(const Queue& queue, Count items, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
    const Count blocks = std::clamp<Count>((items + blockSize - 1) / blockSize, 1, std::numeric_limits<int>::max());
    std::array<void*, sizeof...(Parameters)> pointers{static_cast<void*>(&arguments)...};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(blocks), dim3(blockSize), pointers.data(), 0,
                           queue.use()),
          "launch a kernel");
}

}  // namespace larmor
