#pragma once

#include "kernel/motion/boris.h"

namespace larmor {

/// 1/γ of the velocity w that solves w = u + (w/γ) × b.
template <class Real>
LARMOR_INLINE Real implicitInverseGamma(const Vec3<Real>& u, const Vec3<Real>& b, Real inverseC2) {
    const Real tau2 = dot(b, b);
    const Real sigma = Real(1) + dot(u, u) * inverseC2 - tau2;
    const Real along = dot(u, b);
    return inverseSqrt((sigma + sqrt(sigma * sigma + 4 * (tau2 + along * along * inverseC2))) / 2);
}

/// Vay's kick takes v × B at the mean of the old and new velocities, so E + v × B = 0 is kept exactly at any γ.
template <class Real>
LARMOR_INLINE Vec3<Real> vayKick(const Vec3<Real>& u, const ScaledField<Real>& field, Real inverseC2) {
    const Vec3<Real> known = addCross(u + Real(2) * field.e, velocity(u, inverseC2), field.b);
    const Vec3<Real> t = implicitInverseGamma(known, field.b, inverseC2) * field.b;
    return reciprocal(Real(1) + dot(t, t)) * addCross(known + dot(known, t) * t, known, t);
}

}  // namespace larmor
