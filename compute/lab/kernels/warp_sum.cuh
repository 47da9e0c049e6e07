#pragma once

namespace larmor::lab {

/// Adds across a whole warp, from register to register. Lane 0 gets the total.
__device__ inline float warpSum(float value) {
    for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
    return value;
}

}  // namespace larmor::lab
