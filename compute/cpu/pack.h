#pragma once

#include "kernel/math/portable.h"

namespace larmor {

/// A SIMD vector that stands for a number in the kernels' templates, so that they work on `size` particles at once.
template <class Real, int Bytes>
struct alignas(Bytes) Pack {
    using Vector [[gnu::vector_size(Bytes)]] = Real;
    static constexpr int size = Bytes / sizeof(Real);

    Vector lanes;

    Pack() = default;
    LARMOR_INLINE constexpr Pack(double value) : lanes(Real(value) - Vector{}) {}  // NOLINT(*-explicit-*): as a number
    LARMOR_INLINE explicit Pack(const Vector& vector) : lanes(vector) {}

    LARMOR_INLINE friend Pack operator+(const Pack& a, const Pack& b) { return Pack(a.lanes + b.lanes); }
    LARMOR_INLINE friend Pack operator-(const Pack& a, const Pack& b) { return Pack(a.lanes - b.lanes); }
    LARMOR_INLINE friend Pack operator*(const Pack& a, const Pack& b) { return Pack(a.lanes * b.lanes); }
    LARMOR_INLINE friend Pack operator/(const Pack& a, const Pack& b) { return Pack(a.lanes / b.lanes); }
    LARMOR_INLINE friend Pack operator-(const Pack& a) { return Pack(-a.lanes); }

    LARMOR_INLINE friend Pack sqrt(const Pack& a) {
        Pack root = a;
        for (int i = 0; i < size; ++i) root.lanes[i] = std::sqrt(a.lanes[i]);
        return root;
    }
};

}  // namespace larmor
