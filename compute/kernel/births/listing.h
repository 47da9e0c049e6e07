#pragma once

#include "kernel/motion/particle.h"

// Particles that a file lists.
namespace larmor {

/// Which row each particle of a source takes. A source with fewer particles than rows takes them evenly.
struct RowChoice {
    ParticleRange range;
    Count rows;

    LARMOR_INLINE Count operator()(Count id) const { return (id - range.first) * rows / range.count; }
    bool operator==(const RowChoice&) const = default;
};

struct Listing {
    const Particle<double>* states;  ///< null if the source draws its particles
    Count rows;
    double perMass;  ///< 1/m if the states hold momenta, 1 if they hold γv, or 0 if they hold velocities
    double inverseC2;
    const double* starts;          ///< null if all start at time 0
    const unsigned char* centres;  ///< 1 for a row that is a guiding centre; null if none is

    LARMOR_INLINE double startOf(Count id, const ParticleRange& range) const {
        return starts != nullptr ? starts[RowChoice{range, rows}(id)] : 0;
    }

    /// For the column of centres' steps. What a source draws is a centre.
    LARMOR_INLINE float firstCentreStep(Count id, const ParticleRange& range) const {
        const bool isCentre = states == nullptr || (centres != nullptr && centres[RowChoice{range, rows}(id)] != 0);
        return isCentre ? CentreSteps::first : CentreSteps::listed;
    }

    LARMOR_INLINE Particle<double> stateOf(Count id, const ParticleRange& range) const {
        const Particle<double> p = states[RowChoice{range, rows}(id)];
        return {p.x, (perMass > 0 ? perMass : inverseSqrt(1 - dot(p.u, p.u) * inverseC2)) * p.u};
    }

    bool operator==(const Listing&) const = default;
};

/// The weights of one source's particles. They are summed as whole numbers of a small quantum, so that no total
/// depends on the order of its terms.
struct Weigher {
    const double* weights;  ///< null if all are alike
    RowChoice row;
    double quanta;       ///< in a weight of 1; 0 in a scene with no weights
    double squareScale;  ///< brings the square of a number of quanta into the range of a total

    LARMOR_INLINE Count operator()(Count id) const { return Count(rint(unrounded(id))); }

    /// In quanta; 1 in a scene with no weights.
    LARMOR_INLINE double unrounded(Count id) const {
        return quanta == 0 ? 1 : weights == nullptr ? quanta : quanta * weights[row(id)];
    }

    bool operator==(const Weigher&) const = default;
};

/// Of a source whose particles start one after another over that many steps.
LARMOR_INLINE Count firstLifeNumberOf(Count id, ParticleRange source, Count emissionSteps) {
    return Count(double(id - source.first) * double(emissionSteps) / double(source.count));
}

}  // namespace larmor
