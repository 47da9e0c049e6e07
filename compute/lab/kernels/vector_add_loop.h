#pragma once

namespace larmor::lab {

/// The scalar and the SIMD rows both run this loop. Only the compiler's flags differ.
static inline void addVectorsLoop(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                                  long long first, long long last) {
    for (long long i = first; i < last; ++i) c[i] = a[i] + b[i];
}

}  // namespace larmor::lab
