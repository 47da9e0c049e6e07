#pragma once

#include "kernel/motion/vay.h"

namespace larmor {

/// Higuera and Cary's kick is Boris's with the γ of the mean of the old and new u. It keeps E + v × B = 0 as Vay's
/// does, and volume in phase space as Boris's does.
template <class Real>
LARMOR_INLINE Vec3<Real> higueraCaryKick(const Vec3<Real>& u, const ScaledField<Real>& field, Real inverseC2) {
    const Vec3<Real> uMinus = u + field.e;
    const Vec3<Real> t = implicitInverseGamma(uMinus, field.b, inverseC2) * field.b;
    return BorisRotation<Real>::about(t)(uMinus) + field.e;
}

}  // namespace larmor
