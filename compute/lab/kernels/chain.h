#pragma once

#include "lab/kernels/both_sides.h"

namespace larmor::lab {

// Each link needs the one before. None can be folded: the sums and products use both earlier values, and k is known
// only at run time.
struct AddLink {
    using Value = unsigned;
    BOTH_SIDES static Value next(Value older, Value newer, Value /*k*/) { return older + newer; }
};

struct MultiplyLink {
    using Value = unsigned;
    BOTH_SIDES static Value next(Value older, Value newer, Value /*k*/) { return older * newer; }
};

/// A circular shift, which loses no bit.
struct ShiftLink {
    using Value = unsigned;
    BOTH_SIDES static Value next(Value /*older*/, Value newer, Value k) {
#ifdef __CUDA_ARCH__
        return __funnelshift_l(newer, newer, k);
#else
        return newer << (k & 31) | newer >> (-k & 31);
#endif
    }
};

struct FmaLink {
    using Value = float;
    BOTH_SIDES static Value next(Value /*older*/, Value newer, Value k) { return newer * k + k; }
};

/// `length` dependent operations, from two odd numbers that depend on the thread.
template <class Link>
BOTH_SIDES unsigned chain(long long thread, int length, unsigned k) {
    using Value = typename Link::Value;
    auto older = Value(2 * (thread % 1024) + 3);
    auto newer = Value(2 * (thread % 1024) + 5);
    const auto link = [&] {
        const Value next = Link::next(older, newer, Value(k));
        older = newer;
        newer = next;
    };
    // Unrolled, or the loop's own count and branch would be most of the time.
    for (int group = 0; group < length / 64; ++group) {
        UNROLLED
        for (int i = 0; i < 64; ++i) link();
    }
    for (int i = 0; i < length % 64; ++i) link();
    return unsigned(newer);
}

}  // namespace larmor::lab
