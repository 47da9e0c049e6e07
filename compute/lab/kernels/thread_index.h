#pragma once

#include "lab/kernels/both_sides.h"

namespace larmor::lab {

struct Triple {
    long long x = 1, y = 1, z = 1;

    BOTH_SIDES long long volume() const { return x * y * z; }
};

/// Where a thread stands in its launch. The grid has no depth.
struct Thread {
    Triple threadIdx, blockIdx, blockDim, gridDim;
};

/// Numbers threads in the order that forms warps, so a warp's threads take neighbouring elements.
struct CoalescedIndex {
    BOTH_SIDES static long long of(const Thread& t) {
        const long long block = t.blockIdx.y * t.gridDim.x + t.blockIdx.x;
        const long long thread = (t.threadIdx.z * t.blockDim.y + t.threadIdx.y) * t.blockDim.x + t.threadIdx.x;
        return block * t.blockDim.volume() + thread;
    }
};

/// Lets z run fastest and x slowest, as C does for a[x][y][z]. But it is x that runs fastest within a warp.
struct FormulaIndex {
    BOTH_SIDES static long long of(const Thread& t) {
        const long long x = t.blockIdx.x * t.blockDim.x + t.threadIdx.x;
        const long long y = t.blockIdx.y * t.blockDim.y + t.threadIdx.y;
        const long long z = t.blockIdx.z * t.blockDim.z + t.threadIdx.z;
        return y * t.blockDim.z + z + t.gridDim.y * t.blockDim.y * t.blockDim.z * x;
    }
};

}  // namespace larmor::lab
