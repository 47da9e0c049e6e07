#pragma once

#include "kernel/motion/mover.h"

namespace larmor {

/// Calls `visit(id)` for this thread's share of a launch.
template <class Real, class Visit>
__device__ __forceinline__ void forEachParticle(const PushArguments<Real>& arguments, const Visit& visit) {
    const ActiveList active = arguments.active;
    const Count count = active.count != nullptr ? *active.count : arguments.range.count;
    const Count stride = Count(gridDim.x) * blockDim.x;
    for (Count i = Count(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride)
        visit(arguments.range.first + (active.count != nullptr ? active.offsets[i] : i));
}

}  // namespace larmor
