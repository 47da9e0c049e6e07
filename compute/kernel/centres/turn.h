#pragma once

#include "kernel/math/vec3.h"

namespace larmor {

/// A turn about the z axis.
template <class Real>
struct Turn {
    static constexpr float widest = 1.2F;  ///< in radians; the series then err by 1e-11

    Real cosine, sine;

    LARMOR_INLINE static Turn by(Real angle) {
        const Real square = angle * angle;
        Real even = Real(inverseFactorial(14)), odd = Real(inverseFactorial(13));
        LARMOR_UNROLL
        for (int power = 12; power >= 0; power -= 2) {
            even = Real(inverseFactorial(power)) - square * even;
            if (power > 0) odd = Real(inverseFactorial(power - 1)) - square * odd;
        }
        return {even, angle * odd};
    }

    LARMOR_INLINE Vec3<Real> of(const Vec3<Real>& v) const {
        return {cosine * v.x - sine * v.y, cosine * v.y + sine * v.x, v.z};
    }
    LARMOR_INLINE Vec3<Real> undone(const Vec3<Real>& v) const { return Turn{cosine, -sine}.of(v); }

private:
    LARMOR_INLINE static constexpr double inverseFactorial(int n) {
        constexpr double factorials[]{
            1,      1,       2,         6,          24,          120,           720,           5040,
            40'320, 362'880, 3'628'800, 39'916'800, 479'001'600, 6'227'020'800, 87'178'291'200};
        return 1 / factorials[n];
    }
};

/// A velocity at a place, less that of a frame that turns about z at the rate `spin`.
template <class Real>
LARMOR_INLINE Vec3<Real> lessSpin(const Vec3<Real>& velocity, const Vec3<Real>& place, Real spin) {
    return {velocity.x + spin * place.y, velocity.y - spin * place.x, velocity.z};
}

}  // namespace larmor
