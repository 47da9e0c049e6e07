#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/kinematics.h"

// The equations of a guiding centre; docs/physics.md has their source. In this folder time is in units of dt, length in
// the launch's unit, and momenta are per unit mass. B is given as Ω = qB/m, so b points against B for a negative
// charge.
namespace larmor {

/// The first outputs of a centre's program.
template <class Number>
struct MagneticShape {
    Vec3<Number> turning;     ///< Ω
    Vec3<Number> steepening;  ///< ∇Ω²/2
    Vec3<Number> curl;        ///< ∇×Ω
    Number axialFlux;         ///< r·Aφ, scaled as Ω is, if the canonical momentum is kept
};

/// The rest of them, where there is an E, gravity, or a B that changes.
template <class Number>
struct ElectricShape {
    Vec3<Number> push;         ///< qE/m + g
    Vec3<Number> flow;         ///< V, the velocity of the E×B drift
    Vec3<Number> swirl;        ///< ∇×V
    Vec3<Number> inertia;      ///< ∂V/∂t + ∇V²/2
    Vec3<Number> turningRate;  ///< ∂Ω/∂t
};

/// A program that is evaluated once a step. The first two are one over a time. The inputs of the processes follow.
template <class Number>
struct Glance {
    Number reach;   ///< a step that ends sooner leaps no feature of the field, and resolves the collisions
    Number detail;  ///< how fast the finest feature, or a collision, changes what the particle itself meets
    Number flux;    ///< of a stellarator whose edge is a wall; or else 0
};

/// Or its rate of change.
template <class Real>
struct CentreState {
    Vec3<Real> x;
    Real along;   ///< the part of u along b
    Real speed2;  ///< u², in the frame of the E×B drift

    LARMOR_INLINE CentreState plus(Real factor, const CentreState& other) const {
        return {x + factor * other.x, along + factor * other.along, speed2 + factor * other.speed2};
    }
};

template <class Real, bool Electric>
struct CentreField {
    Vec3<Real> b;
    Real frequency, period;  ///< |Ω|, and one over it
    Vec3<Real> slope;        ///< of that frequency
    Vec3<Real> curl;         ///< of b
    Real axialFlux;
    ElectricShape<Real> electric;

    template <class Outputs>
    LARMOR_INLINE static CentreField of(const Outputs& outputs) {
        const auto [turning, steepening, turningCurl, flux] = named<MagneticShape<Real>>(outputs);
        const Real size2 = dot(turning, turning), inverse = inverseSqrt(size2);
        CentreField field{inverse * turning, size2 * inverse, inverse, inverse * steepening};
        field.curl = inverse * addCross(turningCurl, field.b, field.slope);
        field.axialFlux = flux;
        if constexpr (Electric)
            field.electric = named<ElectricShape<Real>>(outputs, sizeof(MagneticShape<Real>) / sizeof(Real));
        return field;
    }

    /// `moment` is u⊥²/2Ω.
    LARMOR_INLINE CentreState<Real> rateOf(Real along, Real moment, Real inverseGamma) const {
        Vec3<Real> force = (-moment * inverseGamma) * slope, guide = frequency * b + along * curl, working{};
        Real growth = 0;
        const Real gamma = Electric ? reciprocal(inverseGamma) : 1;
        if constexpr (Electric) {
            growth = dot(electric.turningRate, b);
            working = electric.push - gamma * electric.inertia - (along * period) * (electric.turningRate - growth * b);
            force = force + working;
            guide = guide + gamma * electric.swirl;
        }
        const Real scale = reciprocal(dot(guide, b));
        const Vec3<Real> velocity = scale * addCross((along * inverseGamma) * guide, force, b);
        return {velocity, scale * dot(guide, force),
                Electric ? 2 * (gamma * dot(velocity, working) + moment * growth) : Real(0)};
    }

    /// The canonical one, about z.
    LARMOR_INLINE Real momentumOf(const CentreState<Real>& state) const {
        return axialFlux + state.along * cross(state.x, b).z;
    }

    /// The square of the share by which the field changes in one radian of a gyration. The equations need it small.
    LARMOR_INLINE Real unevenness(Real speed2, Real inverseC2) const {
        const Real period2 = period * period, steepness2 = dot(slope, slope) * period2 + dot(curl, curl);
        if constexpr (!Electric) return speed2 * steepness2 * period2;
        const Real flow2 = dot(electric.flow, electric.flow);
        const Real rate2 =
            dot(electric.swirl, electric.swirl) + dot(electric.turningRate, electric.turningRate) * period2;
        return ((speed2 + flow2) * steepness2 + (1 + speed2 * inverseC2) * rate2) * period2 + 4 * flow2 * inverseC2;
    }
};

/// A u with those parts along b and across it. `phase` is in turns, from a direction that means nothing.
template <class Real>
LARMOR_INLINE Vec3<Real> momentumAt(const Vec3<Real>& b, Real along, Real across2, float phase) {
    const Vec3<Real> side = fabs(b.x) < Real(0.5) ? Vec3<Real>{0, b.z, -b.y} : Vec3<Real>{-b.z, 0, b.x};
    const float angle = 6.2831853F * (phase - 0.5F);
    const Vec3<Real> way = Real(roughCos(angle)) * side + Real(roughSin(angle)) * cross(b, side);
    return along * b + Real(sqrt(larger(across2, Real(0)) / dot(way, way))) * way;
}

}  // namespace larmor
