#pragma once

#include "kernel/centres/centre_field.h"
#include "kernel/motion/particle.h"

// Between a particle and its guiding centre, to first order in the gyroradius (Littlejohn 1983). With less, each change
// would scatter μ by several per cent in a tokamak. A centre's u has its gyrophase, and leaves out all drifts.
// `fieldAt(x)` gives a CentreField.
namespace larmor {

template <class Real, class FieldAt>
LARMOR_INLINE Particle<Real> centreOf(const Particle<Real>& p, const FieldAt& fieldAt, Real inverseC2) {
    const auto here = fieldAt(p.x);
    const Vec3<Real>&b = here.b, &flow = here.electric.flow;
    const Real gamma = 1 / inverseGamma(p.u, inverseC2), boost = 1 / inverseSqrt(1 - dot(flow, flow) * inverseC2);
    const Vec3<Real> u = p.u + ((dot(p.u, flow) * inverseC2 / (1 + boost) - gamma) / boost) * flow -
                         (gamma * gamma * here.period) * cross(b, here.electric.inertia);
    const Real along = dot(u, b), twist = dot(b, here.curl);
    const Vec3<Real> gyration = u - along * b - (along * along * here.period) * (here.curl - twist * b);
    const Vec3<Real> radius = here.period * cross(b, gyration);
    const Vec3<Real> centreB = fieldAt(p.x - radius).b;
    const Real gyration2 = dot(gyration, gyration), tilt = dot(centreB, gyration);
    const Real shear = gyration2 * twist * here.period / 2 + tilt;
    const Vec3<Real> across = gyration - tilt * centreB;
    const Real across2 = larger(gyration2 - along * shear, Real(0));
    const Vec3<Real> own = (along * (1 - dot(radius, cross(here.curl, b))) + shear / 2) * centreB +
                           (across2 > 0 ? Real(sqrt(across2 / dot(across, across))) : 0) * across;
    return {p.x - radius, dot(own, own) > 0 ? Real(sqrt(dot(u, u) / dot(own, own))) * own : own};
}

/// Inverts that, by correcting a first guess.
template <bool Electric, class Real, class FieldAt>
LARMOR_INLINE Particle<Real> particleOf(const Particle<Real>& centre, const FieldAt& fieldAt, Real inverseC2) {
    const auto here = fieldAt(centre.x);
    Particle<Real> p{centre.x + here.period * cross(here.b, centre.u),
                     centre.u + (1 / inverseGamma(centre.u, inverseC2)) * here.electric.flow};
    LARMOR_NO_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Particle<Real> found = centreOf(p, fieldAt, inverseC2);
        if (!isFinite(found)) break;  // the orbit leaves a map
        p = {p.x + (centre.x - found.x), p.u + (centre.u - found.u)};
    }
    if (!Electric && dot(p.u, p.u) > 0) p.u = Real(sqrt(dot(centre.u, centre.u) / dot(p.u, p.u))) * p.u;
    return p;
}

}  // namespace larmor
