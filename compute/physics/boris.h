#pragma once

#include "physics/kinematics.h"

namespace larmor {

/// E and B at the middle of a step, each multiplied by (q/m)·dt/2.
template <class Real>
struct ScaledField {
    Vec3<Real> e;
    Vec3<Real> b;
};

/// Turns u about t by the angle 2·atan|t|, keeping its length.
template <class Real>
LARMOR_INLINE Vec3<Real> borisRotation(const Vec3<Real>& u, const Vec3<Real>& t) {
    const Vec3<Real> s = (2 * reciprocal(Real(1) + t.x * t.x + t.y * t.y + t.z * t.z)) * t;
    return addCross(u, addCross(u, u, t), s);
}

/// The Boris kick: half the electric impulse, the magnetic rotation, the other half.
template <bool Relativistic, class Real>
LARMOR_INLINE Vec3<Real> borisKick(const Vec3<Real>& u, const ScaledField<Real>& field, Real inverseC2) {
    const Vec3<Real> uMinus = u + field.e;
    const Vec3<Real> t = Relativistic ? inverseGamma(uMinus, inverseC2) * field.b : field.b;
    return borisRotation(uMinus, t) + field.e;
}

}  // namespace larmor
