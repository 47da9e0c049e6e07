#pragma once

#include "lab/kernels/both_sides.h"

namespace larmor::lab {

/// Where a thread stands in its launch. The grid has no depth.
struct Thread {
    struct {
        unsigned x, y, z;
    } threadIdx, blockIdx, blockDim, gridDim;

    BOTH_SIDES unsigned threadsInBlock() const { return blockDim.x * blockDim.y * blockDim.z; }
};

/// Numbers threads in the order that forms warps, so a warp's threads take neighbouring elements.
struct CoalescedIndex {
    BOTH_SIDES static long long of(const Thread& t) {
        const unsigned thread = (t.threadIdx.z * t.blockDim.y + t.threadIdx.y) * t.blockDim.x + t.threadIdx.x;
        return (1LL * t.blockIdx.y * t.gridDim.x + t.blockIdx.x) * t.threadsInBlock() + thread;
    }
};

/// Lets z run fastest and x slowest, as C does for a[x][y][z]. But it is x that runs fastest within a warp.
struct FormulaIndex {
    BOTH_SIDES static long long of(const Thread& t) {
        const long long x = 1LL * t.blockIdx.x * t.blockDim.x + t.threadIdx.x;
        const unsigned y = t.blockIdx.y * t.blockDim.y + t.threadIdx.y;
        const unsigned z = t.blockIdx.z * t.blockDim.z + t.threadIdx.z;
        return y * t.blockDim.z + z + t.gridDim.y * t.blockDim.y * t.blockDim.z * x;
    }
};

}  // namespace larmor::lab
