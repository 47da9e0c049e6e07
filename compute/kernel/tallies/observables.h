#pragma once

#include "kernel/motion/kinematics.h"
#include "kernel/motion/particle.h"

namespace larmor {

/// What can be asked of a particle. The four from Energy on are per unit mass here.
enum class Observable {
    X,
    Y,
    Z,
    AxisDistance,
    Azimuth,
    Distance,
    Vx,
    Vy,
    Vz,
    RadialVelocity,
    AzimuthalVelocity,
    Speed,
    ParallelVelocity,
    PerpendicularVelocity,
    Pitch,
    FieldStrength,
    Energy,
    TotalEnergy,
    MagneticMoment,
    CanonicalMomentum
};

/// A motion that may leave the fields as they are: a shift along a line, or a turn about one.
template <class Real>
struct Symmetry {
    Vec3<Real> shift, spin, center;

    LARMOR_INLINE Vec3<Real> at(const Vec3<Real>& position) const { return shift + cross(spin, position - center); }
    bool operator==(const Symmetry&) const = default;
};

/// What must be known of the fields at a particle, to observe it.
template <class Number>
struct Surroundings {
    Vec3<Number> magnetic;
    Number electricPotential;
    Number gravitationalPotential;
    Number vectorPotential;  ///< times the symmetry's motion
};

/// Works out observables.
template <class Real>
struct Observer {
    Real chargeToMass;
    Real inverseC2;
    Symmetry<Real> symmetry;

    /// Not a number where it has no meaning, as the pitch angle has none where B = 0.
    LARMOR_INLINE Real operator()(Observable what, const Particle<Real>& p, const Surroundings<Real>& field) const {
        const Vec3<Real> v = velocity(p.u, inverseC2);
        const Vec3<Real> along = inverseSqrt(dot(field.magnetic, field.magnetic)) * field.magnetic;
        const Vec3<Real> sideways = cross(p.u, along);
        const auto axisDistance = [&] { return sqrt(p.x.x * p.x.x + p.x.y * p.x.y); };
        switch (what) {
            case Observable::X: return p.x.x;
            case Observable::Y: return p.x.y;
            case Observable::Z: return p.x.z;
            case Observable::AxisDistance: return axisDistance();
            case Observable::Azimuth: return atan2(p.x.y, p.x.x);
            case Observable::Distance: return length(p.x);
            case Observable::Vx: return v.x;
            case Observable::Vy: return v.y;
            case Observable::Vz: return v.z;
            case Observable::RadialVelocity: return (p.x.x * v.x + p.x.y * v.y) / axisDistance();
            case Observable::AzimuthalVelocity: return (p.x.x * v.y - p.x.y * v.x) / axisDistance();
            case Observable::Speed: return length(v);
            case Observable::ParallelVelocity: return dot(v, along);
            case Observable::PerpendicularVelocity: return length(cross(v, along));
            case Observable::Pitch: return atan2(length(sideways), dot(p.u, along));
            case Observable::FieldStrength: return length(field.magnetic);
            case Observable::Energy: return kineticEnergyPerMass(p.u, inverseC2);
            case Observable::TotalEnergy:
                return kineticEnergyPerMass(p.u, inverseC2) + chargeToMass * field.electricPotential +
                       field.gravitationalPotential;
            case Observable::MagneticMoment:
                return dot(sideways, sideways) * inverseSqrt(dot(field.magnetic, field.magnetic)) / 2;
            case Observable::CanonicalMomentum:
                return dot(symmetry.at(p.x), p.u) + chargeToMass * field.vectorPotential;
        }
        return 0;
    }
};

}  // namespace larmor
