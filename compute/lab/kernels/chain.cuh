#pragma once

#include "lab/kernels/chain.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

template <class Link>
__global__ void runChains(unsigned* results, long long threads, int length, unsigned k) {
    const long long thread = threadInGrid();
    if (thread < threads) results[thread] = chain<Link>(thread, length, k);
}

}  // namespace larmor::lab
