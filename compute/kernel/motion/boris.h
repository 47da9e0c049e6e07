#pragma once

#include "kernel/motion/kinematics.h"

namespace larmor {

/// E and B at the middle of a step, each multiplied by (q/m)·dt/2.
template <class Real>
struct ScaledField {
    Vec3<Real> e;
    Vec3<Real> b;
};

/// Turns u about t by the angle 2·atan|t|, keeping its length.
template <class Real>
struct BorisRotation {
    Vec3<Real> t, s;

    LARMOR_INLINE static BorisRotation about(const Vec3<Real>& axis) {
        return {axis, (2 * reciprocal(Real(1) + axis.x * axis.x + axis.y * axis.y + axis.z * axis.z)) * axis};
    }

    LARMOR_INLINE Vec3<Real> operator()(const Vec3<Real>& u) const { return addCross(u, addCross(u, u, t), s); }
};

/// The Boris kick: half the electric impulse, the magnetic rotation, the other half.
template <bool Relativistic, class Real>
LARMOR_INLINE Vec3<Real> borisKick(const Vec3<Real>& u, const ScaledField<Real>& field, Real inverseC2) {
    const Vec3<Real> uMinus = u + field.e;
    const Vec3<Real> t = Relativistic ? inverseGamma(uMinus, inverseC2) * field.b : field.b;
    return BorisRotation<Real>::about(t)(uMinus) + field.e;
}

/// The classical kick is a rotation plus a constant. Where many kicks share a field, both are worked out once.
template <class Real>
struct UniformKick {
    BorisRotation<Real> rotation;
    Vec3<Real> impulse;

    LARMOR_INLINE static UniformKick in(const ScaledField<Real>& field) {
        return {BorisRotation<Real>::about(field.b), borisKick<false>(Vec3<Real>{}, field, Real(0))};
    }
};

}  // namespace larmor
