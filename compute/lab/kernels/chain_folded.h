#pragma once

namespace larmor::lab {

/// The compiler sees that this is length × k, and emits no loop. Timing it measures nothing.
static inline unsigned foldedChain(int length, unsigned k) {
    unsigned sum = 0;
    for (int i = 0; i < length; ++i) sum += k;
    return sum;
}

}  // namespace larmor::lab
