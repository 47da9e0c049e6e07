#pragma once

#include "kernel/motion/launch.h"

namespace larmor {

/// Changes neither value. But as one 64-bit operand they take an even and an odd register, which lie in different
/// banks.
__device__ __forceinline__ void pairUp([[maybe_unused]] float& even, [[maybe_unused]] float& odd) {
    const unsigned zero = threadIdx.z;  // which the compiler cannot know
    asm("{ .reg .b64 both; mov.b64 both, {%0, %1}; mad.wide.u32 both, %2, %2, both; mov.b64 {%0, %1}, both; }"
        : "+f"(even), "+f"(odd)
        : "r"(zero));
}

/// A bank serves one operand a cycle. Left to the compiler, one bank may hold nine of a step's eleven.
__device__ __forceinline__ void spreadOverBanks(Gyration<float>& gyration) {
    pairUp(gyration.now.x, gyration.now.y);
    pairUp(gyration.sum.y, gyration.sum.x);
    pairUp(gyration.now.z, gyration.sum.z);
}

__device__ __forceinline__ void spreadOverBanks(Gyration<double>& /*gyration*/) {}

template <class Real>
__device__ __forceinline__ void advanceByShears(Particle<Real>& p, const PushArguments<Real>& arguments) {
    const Shears<Real>& shears = arguments.shears;
    Gyration<Real> gyration = shears.enter(p.u);
    constexpr int copies = 32;
    int left = shears.steps;
    spreadOverBanks(gyration);
#pragma unroll 1
    for (; left >= copies; left -= copies) {
#pragma unroll
        for (int i = 0; i < copies; ++i) shears.step(gyration);
    }
    spreadOverBanks(gyration);
#pragma unroll 4
    for (; left > 0; --left) shears.step(gyration);
    shears.leave(gyration, Real(arguments.dt), p);
}

}  // namespace larmor
