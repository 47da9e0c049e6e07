#pragma once

#include "physics/mover.h"

namespace larmor {

/// Calls `visit(id)` for this thread's share of a launch.
template <class Real, class Visit>
__device__ __forceinline__ void forEachParticle(const PushArguments<Real>& arguments, const Visit& visit) {
    const Roster roster = arguments.roster;
    const Count count = roster.count != nullptr ? *roster.count : arguments.range.count;
    const Count stride = Count(gridDim.x) * blockDim.x;
    for (Count i = Count(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride)
        visit(arguments.range.first + (roster.count != nullptr ? roster.offsets[i] : i));
}

}  // namespace larmor
