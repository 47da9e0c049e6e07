#pragma once

#include "lab/kernels/both_sides.h"
#include "lab/kernels/grid_stride.cuh"

namespace larmor::lab {

__global__ void doNothing() {}

/// Reads an array `passes` times, past L1. Each block moves on by one tile a pass.
__global__ void readThroughL2(const float4* values, int tiles, int passes, float* sums) {
    float sum = 0;
#pragma unroll 8
    for (int pass = 0; pass < passes; ++pass) {
        const float4 four = __ldcg(values + (blockIdx.x + pass * gridDim.x) % tiles * blockDim.x + threadIdx.x);
        sum += (four.x + four.y) + (four.z + four.w);
    }
    sums[threadInGrid()] = sum;
}

/// 256 multiply-adds a round, in eight independent chains.
template <class Real>
__global__ void multiplyAdd(int rounds, Real factor, Real term, float* sums) {
    Real chains[8];
    for (int i = 0; i < 8; ++i) chains[i] = Real(threadIdx.x + i);
    for (int round = 0; round < rounds; ++round) {
        UNROLLED
        for (int i = 0; i < 256; ++i) chains[i % 8] = chains[i % 8] * factor + term;
    }
    Real sum = 0;
    for (const Real chain : chains) sum += chain;
    sums[threadInGrid()] = float(sum);
}

}  // namespace larmor::lab
