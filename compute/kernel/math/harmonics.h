#pragma once

#include "kernel/math/vec3.h"

// A vector whose three parts are series of solid harmonics that fall off outward, as a planet's field is. In Cartesian
// form they need no angle, and the poles are not special.
namespace larmor {

/// The nodes of one term: the coefficients of its real and imaginary parts, and then, in x, the constant of the
/// recurrence that gives the next degree.
constexpr int nodesInATerm = 3;

/// A series has its terms by order m, and within that by degree from m up to `degree`.
LARMOR_INLINE constexpr int nodesInASeries(int degree) {
    return nodesInATerm * (degree + 1) * (degree + 2) / 2;
}

/// The series of a field are followed by those of its first and second derivatives. Returns which one is meant.
LARMOR_INLINE constexpr int seriesOf(int byX, int byY, int byZ) {
    const int order = byX + byY + byZ;
    return (order == 0 ? 0 : order == 1 ? 1 : 4) + byY + 2 * byZ + int(order == 2 && byX == 0);
}

template <class Real, class Number, class Node>
LARMOR_INLINE void addTerm(Vec3<Number>& sum, const Node& coefficients, const Number& value) {
    sum = {sum.x + Real(coefficients.x) * value, sum.y + Real(coefficients.y) * value,
           sum.z + Real(coefficients.z) * value};
}

/// The term (n, m) is Qₙ·((x + iy)/r²)ᵐ, where Qₘ = 1/r and Qₙ₊₁ = (z·Qₙ − constant·Qₙ₋₁)/r². `Number` is a `Real`, or
/// a SIMD vector of them; `inverse` is 1/r.
template <class Real, class Number, class Node>
LARMOR_INLINE Vec3<Number> sumHarmonics(const Node* node, int degree, const Vec3<Number>& point,
                                        const Number& inverse) {
    const Number inverse2 = inverse * inverse, x = point.x * inverse2, y = point.y * inverse2, z = point.z * inverse2;
    const Number zero = 0 * inverse;
    Vec3<Number> sum{zero, zero, zero};
    Number cosine = zero + 1, sine = zero;
    LARMOR_NO_UNROLL
    for (int m = 0; m <= degree; ++m) {
        Vec3<Number> even{zero, zero, zero}, odd = even;
        Number last = zero, now = inverse;
        for (int n = m; n <= degree; ++n, node += nodesInATerm) {
            addTerm<Real>(even, node[0], now);
            addTerm<Real>(odd, node[1], now);
            const Number next = z * now - (Real(node[2].x) * inverse2) * last;
            last = now;
            now = next;
        }
        sum = {sum.x + cosine * even.x + sine * odd.x, sum.y + cosine * even.y + sine * odd.y,
               sum.z + cosine * even.z + sine * odd.z};
        const Number turned = x * cosine - y * sine;
        sine = y * cosine + x * sine;
        cosine = turned;
    }
    return sum;
}

}  // namespace larmor
