#pragma once

namespace larmor::lab {

// A grid-stride loop covers any amount of work with any number of threads.
__device__ inline long long threadInGrid() {
    return static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline long long threadsInGrid() {
    return static_cast<long long>(gridDim.x) * blockDim.x;
}

}  // namespace larmor::lab
