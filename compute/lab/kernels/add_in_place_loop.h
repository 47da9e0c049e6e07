#pragma once

namespace larmor::lab {

static inline void addInPlaceLoop(float* a, const float* b, long long first, long long last) {
    for (long long i = first; i < last; ++i) a[i] += b[i];
}

}  // namespace larmor::lab
