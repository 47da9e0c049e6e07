#pragma once

#include "lab/kernels/thread_index.h"

namespace larmor::lab {

template <class Index>
__global__ void addInPlace(float* a, const float* b, long long n) {
    const Thread self{{threadIdx.x, threadIdx.y, threadIdx.z},
                      {blockIdx.x, blockIdx.y, blockIdx.z},
                      {blockDim.x, blockDim.y, blockDim.z},
                      {gridDim.x, gridDim.y, gridDim.z}};
    const long long threads = 1LL * gridDim.x * gridDim.y * self.threadsInBlock();
    // To unroll, each thread would first divide to count its turns, which takes longer than its one addition.
#pragma unroll 1
    for (long long i = Index::of(self); i < n; i += threads) a[i] += b[i];
}

}  // namespace larmor::lab
