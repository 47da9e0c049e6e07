#pragma once

#include "physics/constants.h"
#include "physics/kinematics.h"
#include "physics/particle.h"

// `Random` is any type whose call returns a uniform number in (0, 1). Draws stand in separate statements, because
// compilers order the operands of one expression as they please.
namespace larmor {

struct Interval {
    double low;
    double high;

    LARMOR_INLINE double at(double share) const { return low + share * (high - low); }
    bool operator==(const Interval&) const = default;
};

struct PositionSpec {
    enum class Shape { Box, Ring };

    Shape shape;
    Vec3d origin;  ///< a box's lowest corner, or a ring's centre. A point is a box of no size
    Vec3d size;    ///< a box's edges; z is also a ring's height
    Interval radius;

    bool operator==(const PositionSpec&) const = default;
};

struct VelocitySpec {
    enum class Distribution { Fixed, Maxwellian, Cone };

    Distribution distribution;
    Vec3d u;
    Interval energyPerMass;  ///< kT/m of a Maxwellian, or the kinetic energies of a cone
    Vec3d axis;              ///< of length 1
    Interval cosine;         ///< of the angle to the axis
    double inverseC2;        ///< 0 in a classical scene
    double speedLimit;       ///< for classical draws

    bool operator==(const VelocitySpec&) const = default;
};

template <class Random>
LARMOR_INLINE Vec3d samplePosition(const PositionSpec& spec, Random& random) {
    const double a = random();
    const double b = random();
    const double c = random();
    if (spec.shape == PositionSpec::Shape::Box) {
        return spec.origin + Vec3d{a * spec.size.x, b * spec.size.y, c * spec.size.z};
    }
    const double radius = sqrt(Interval{spec.radius.low * spec.radius.low, spec.radius.high * spec.radius.high}.at(a));
    const double angle = 2 * constants::pi * b;
    return spec.origin + Vec3d{radius * cos(angle), radius * sin(angle), (c - 0.5) * spec.size.z};
}

/// A unit vector whose cosine to `axis` is uniform in `cosine`.
template <class Random>
LARMOR_INLINE Vec3d sampleDirection(const Vec3d& axis, const Interval& cosine, Random& random) {
    const double along = cosine.at(random());
    const double angle = 2 * constants::pi * random();
    const double across = sqrt(fmax(0.0, 1 - along * along));
    const Vec3d side = cross(axis, fabs(axis.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
    const Vec3d first = (1 / length(side)) * side;
    return along * axis + (across * cos(angle)) * first + (across * sin(angle)) * cross(axis, first);
}

/// A gamma variate of shape halves/2: a sum of exponentials, and half a squared normal if `halves` is odd.
template <class Random>
LARMOR_INLINE double sampleGamma(int halves, Random& random) {
    double sum = 0;
    for (int i = 0; i < halves / 2; ++i) sum -= log(random());
    if (halves % 2 == 1) {
        const double cosine = cos(2 * constants::pi * random());
        sum -= log(random()) * cosine * cosine;
    }
    return sum;
}

/// Kinetic energy over kT in a gas at θ = kT/mc²: Maxwell–Jüttner, which at θ = 0 is Maxwell.
/// With ε = γ − 1 the density is √ε (1 + ε) √(1 + ε/2) exp(−ε/θ). Bounding the last root by 1 + √(ε/2) leaves a mixture
/// of four gamma densities, and at least 70% of draws from it are accepted at any θ.
template <class Random>
LARMOR_INLINE double sampleThermalEnergy(double theta, Random& random) {
    const double rootPi = sqrt(constants::pi);
    const double root = sqrt(theta / 2);
    const double upTo3 = rootPi / 2;
    const double upTo4 = upTo3 + root;
    const double upTo5 = upTo4 + 0.75 * rootPi * theta;
    const double total = upTo5 + 2 * theta * root;
    while (true) {
        const double pick = total * random();
        const double energy = sampleGamma(3 + int(pick > upTo3) + int(pick > upTo4) + int(pick > upTo5), random);
        const double halfEpsilon = energy * theta / 2;
        if (!(random() * (1 + sqrt(halfEpsilon)) > sqrt(1 + halfEpsilon))) return energy;
    }
}

template <class Random>
LARMOR_INLINE Vec3d sampleVelocity(const VelocitySpec& spec, Random& random) {
    if (spec.distribution == VelocitySpec::Distribution::Fixed) return spec.u;
    double speed = 0;
    if (spec.distribution == VelocitySpec::Distribution::Cone) {
        speed = properSpeed(spec.energyPerMass.at(random()), spec.inverseC2);
    } else {
        const double thermal = spec.energyPerMass.low;
        do {
            speed = properSpeed(thermal * sampleThermalEnergy(thermal * spec.inverseC2, random), spec.inverseC2);
        } while (spec.inverseC2 == 0 && speed > spec.speedLimit);
    }
    return speed * sampleDirection(spec.axis, spec.cosine, random);
}

/// All that is needed to create one source's particles.
struct SourceSpec {
    PositionSpec position;
    VelocitySpec velocity;
    ParticleRange range;
    unsigned long long seed;
    unsigned index;  ///< of the source in its scene

    bool operator==(const SourceSpec&) const = default;
};

}  // namespace larmor
