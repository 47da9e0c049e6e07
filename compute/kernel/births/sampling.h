#pragma once

#include "kernel/births/listing.h"
#include "kernel/math/constants.h"
#include "kernel/motion/kinematics.h"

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
    enum class Shape { Box, Ring, Shell, Gaussian };

    Shape shape;
    Vec3d origin;  ///< a box's lowest corner, or a centre. A point is a box of no size
    Vec3d size;    ///< a box's edges, or a Gaussian's standard deviations; z is also a ring's height
    Interval radius;
    Vec3d axis{0, 0, 1};     ///< of a ring; of length 1
    double peakDensity = 0;  ///< if not 0, places are kept in proportion to a density that is at most this
    bool mapped = false;     ///< the shape holds other coordinates, which the source's program takes to a position

    bool operator==(const PositionSpec&) const = default;
};

/// A beam's ellipse in one plane.
struct Twiss {
    double emittance, beta, alpha;

    bool operator==(const Twiss&) const = default;
};

struct VelocitySpec {
    enum class Distribution { Fixed, Maxwellian, Cone, Beam, BiMaxwellian, Kappa };

    Distribution distribution;
    Vec3d u;  ///< of every particle, or of a drifting distribution's own frame
    /// A cone's kinetic energies; a beam's mean and standard deviation; or kT along the axis and across it.
    Interval energyPerMass;
    Vec3d axis;           ///< of length 1
    Interval cosine;      ///< of the angle to the axis
    double inverseC2;     ///< 0 in a classical scene
    double speedLimit;    ///< for classical draws
    double shape;         ///< κ, or a beam's standard deviation in angle
    bool aboutField;      ///< the axis is B, where that is not zero
    bool evenInMomentum;  ///< a cone's particles are, and not in energy
    Twiss inX, inY;       ///< of a beam along z; their beta is 0 if it has none

    bool operator==(const VelocitySpec&) const = default;
};

template <class Random>
LARMOR_INLINE double sampleNormal(Random& random) {
    const double radius = sqrt(-2 * log(random()));
    return radius * cos(2 * constants::pi * random());
}

template <class Random>
LARMOR_INLINE Vec3d sampleNormals(Random& random) {
    const double x = sampleNormal(random);
    const double y = sampleNormal(random);
    return {x, y, sampleNormal(random)};
}

/// A unit vector across a unit vector. Across z it is y.
LARMOR_INLINE Vec3d perpendicularTo(const Vec3d& axis) {
    return unit(cross(axis, fabs(axis.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
}

/// A unit vector whose cosine to `axis` is uniform in `cosine`.
template <class Random>
LARMOR_INLINE Vec3d sampleDirection(const Vec3d& axis, const Interval& cosine, Random& random) {
    const double along = cosine.at(random());
    const double angle = 2 * constants::pi * random();
    const double sine = sqrt(fmax(0.0, 1 - along * along));
    const Vec3d first = perpendicularTo(axis);
    return along * axis + (sine * cos(angle)) * first + (sine * sin(angle)) * cross(axis, first);
}

template <class Random>
LARMOR_INLINE Vec3d samplePosition(const PositionSpec& spec, Random& random) {
    const auto stretched = [&](const Vec3d& v) {
        return spec.origin + Vec3d{v.x * spec.size.x, v.y * spec.size.y, v.z * spec.size.z};
    };
    const auto [inner, outer] = spec.radius;
    if (spec.shape == PositionSpec::Shape::Gaussian) return stretched(sampleNormals(random));
    const double a = random();
    if (spec.shape == PositionSpec::Shape::Shell) {
        const double radius = cbrt(Interval{inner * inner * inner, outer * outer * outer}.at(a));
        return spec.origin + radius * sampleDirection(spec.axis, {-1, 1}, random);
    }
    const double b = random();
    const double c = random();
    if (spec.shape == PositionSpec::Shape::Box) return stretched({a, b, c});
    const double radius = sqrt(Interval{inner * inner, outer * outer}.at(a));
    const double angle = 2 * constants::pi * b;
    const Vec3d second = perpendicularTo(spec.axis);
    return spec.origin + ((radius * cos(angle)) * cross(second, spec.axis) + (radius * sin(angle)) * second +
                          ((c - 0.5) * spec.size.z) * spec.axis);
}

/// A gamma variate of any shape above 1, by Marsaglia and Tsang's method.
template <class Random>
LARMOR_INLINE double sampleGammaOfShape(double shape, Random& random) {
    const double d = shape - 1.0 / 3;
    while (true) {
        const double normal = sampleNormal(random);
        const double root = 1 + normal / sqrt(9 * d);
        const double v = root * root * root;
        if (root > 0 && log(random()) < normal * normal / 2 + d * (1 - v + log(v))) return d * v;
    }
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

/// Takes a draw from a distribution's own frame to the scene's.
template <class Random>
LARMOR_INLINE Vec3d addDrift(const VelocitySpec& spec, Vec3d u, Random& random) {
    if (spec.inverseC2 == 0 || spec.u == Vec3d{}) return u + spec.u;
    const double gamma = 1 / inverseGamma(u, spec.inverseC2);
    const double frameGamma = 1 / inverseGamma(spec.u, spec.inverseC2);
    // At one instant of the scene's time, particles that go with the drift count for more, by 1 + v·V/c².
    const double weight = dot(u, spec.u) * spec.inverseC2 / (gamma * frameGamma);
    if (random() < -weight) u = u - (2 * dot(u, spec.u) / dot(spec.u, spec.u)) * spec.u;
    return u + (gamma + dot(u, spec.u) * spec.inverseC2 / (frameGamma + 1)) * spec.u;
}

template <class Random>
LARMOR_INLINE Vec3d sampleBeam(const VelocitySpec& spec, Random& random) {
    double energy = -1;
    while (energy < 0) energy = spec.energyPerMass.low + spec.energyPerMass.high * sampleNormal(random);
    const double angle = spec.shape * sqrt(-2 * log(random()));
    const Vec3d side = sampleDirection(spec.axis, {0, 0}, random);
    return properSpeed(energy, spec.inverseC2) * (cos(angle) * spec.axis + sin(angle) * side);
}

/// A draw in the distribution's own frame. The last two are distributions of u, and so never reach c.
template <class Random>
LARMOR_INLINE Vec3d sampleAtRest(const VelocitySpec& spec, Random& random) {
    using Distribution = VelocitySpec::Distribution;
    const double thermal = spec.energyPerMass.low;
    if (spec.distribution == Distribution::Beam) return sampleBeam(spec, random);
    if (spec.distribution == Distribution::Cone && spec.evenInMomentum) {
        const Interval speeds{properSpeed(thermal, spec.inverseC2),
                              properSpeed(spec.energyPerMass.high, spec.inverseC2)};
        const double speed = speeds.at(random());
        return speed * sampleDirection(spec.axis, spec.cosine, random);
    }
    if (spec.distribution == Distribution::Cone || spec.distribution == Distribution::Maxwellian) {
        const double energy = spec.distribution == Distribution::Cone
                                  ? spec.energyPerMass.at(random())
                                  : thermal * sampleThermalEnergy(thermal * spec.inverseC2, random);
        return properSpeed(energy, spec.inverseC2) * sampleDirection(spec.axis, spec.cosine, random);
    }
    const Vec3d normals = sampleNormals(random);
    if (spec.distribution == Distribution::Kappa)
        return sqrt((spec.shape - 1.5) * thermal / sampleGammaOfShape(spec.shape - 0.5, random)) * normals;
    const Vec3d along = dot(normals, spec.axis) * spec.axis;
    return sqrt(thermal) * along + sqrt(spec.energyPerMass.high) * (normals - along);
}

template <class Random>
LARMOR_INLINE Vec3d sampleVelocity(const VelocitySpec& spec, Random& random) {
    if (spec.distribution == VelocitySpec::Distribution::Fixed) return spec.u;
    while (true) {
        const Vec3d u = addDrift(spec, sampleAtRest(spec, random), random);
        if (spec.inverseC2 != 0 || !(length(u) > spec.speedLimit)) return u;
    }
}

/// Spreads a particle that goes along z over the two ellipses, at the same speed.
template <class Random>
LARMOR_INLINE Particle<double> spreadOver(const Twiss& inX, const Twiss& inY, Particle<double> p, Random& random) {
    const auto slopeFrom = [&](const Twiss& twiss, double& place) {
        const double first = sampleNormal(random);
        place += sqrt(twiss.emittance * twiss.beta) * first;
        return sqrt(twiss.emittance / twiss.beta) * (sampleNormal(random) - twiss.alpha * first);
    };
    const double slopeX = slopeFrom(inX, p.x.x);
    const double slopeY = slopeFrom(inY, p.x.y);
    return {p.x, length(p.u) * unit(Vec3d{slopeX, slopeY, 1})};
}

/// All that is needed to create one source's particles.
struct SourceSpec {
    PositionSpec position;
    VelocitySpec velocity;
    ParticleRange range;
    unsigned long long seed;
    unsigned index;       ///< of the source in its scene
    double emissionTime;  ///< the particles start one after another over this; negative in a run backward
    Count emissionSteps;  ///< the same, rounded to whole steps
    double runStart;
    Listing listing;
    bool keepsTurns;  ///< a particle respawns no sooner than `emissionTime` after its last birth, so the current is
                      ///< known

    LARMOR_INLINE bool needsField() const { return position.peakDensity > 0 || velocity.aboutField; }

    bool operator==(const SourceSpec&) const = default;
};

}  // namespace larmor
