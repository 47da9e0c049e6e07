#pragma once

#include "kernel/math/vec3.h"

// `inverseC2` is 1/c². Zero gives the classical limit, so one formula serves both.
namespace larmor {

template <class Real>
LARMOR_INLINE Real inverseGamma(const Vec3<Real>& u, Real inverseC2) {
    return inverseSqrt(Real(1) + dot(u, u) * inverseC2);
}

template <class Real>
LARMOR_INLINE Vec3<Real> velocity(const Vec3<Real>& u, Real inverseC2) {
    return inverseGamma(u, inverseC2) * u;
}

/// u = γv.
template <class Real>
LARMOR_INLINE Vec3<Real> properVelocity(const Vec3<Real>& v, Real inverseC2) {
    return inverseSqrt(Real(1) - dot(v, v) * inverseC2) * v;
}

/// (γ − 1)c², in a form that does not cancel to zero for slow particles.
template <class Real>
LARMOR_INLINE Real kineticEnergyPerMass(const Vec3<Real>& u, Real inverseC2) {
    const Real u2 = dot(u, u);
    return u2 / (sqrt(Real(1) + u2 * inverseC2) + Real(1));
}

/// |u| at a given kinetic energy per unit mass.
template <class Real>
LARMOR_INLINE Real properSpeed(Real energyPerMass, Real inverseC2) {
    return sqrt(energyPerMass * (Real(2) + energyPerMass * inverseC2));
}

}  // namespace larmor
