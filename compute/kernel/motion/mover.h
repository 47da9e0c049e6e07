#pragma once

#include "kernel/births/listing.h"
#include "kernel/motion/pushers.h"
#include "kernel/motion/shears.h"

namespace larmor {

/// The numbers of one launch, besides the field.
template <class Real>
struct StepConstants {
    Real lengthScale;  ///< in registers, positions are in this unit; a power of two, so scaling rounds nothing
    Real inverseLengthScale;
    Real drift;  ///< dt / lengthScale
    Real inverseC2;
};

/// Drift, kick, drift. A launch is begin(), then a step() for each field value, then end(); between steps the two half
/// drifts are taken as one. The caller owns the loop: the GPU runs it for one particle, the CPU for a block.
template <class Real, bool Relativistic, bool Electric, Pusher Scheme = Pusher::Boris>
struct Mover {
    StepConstants<Real> constants;

    /// With no electric field γ never changes, so the caller may keep this for a whole launch.
    LARMOR_INLINE Real inverseGammaOf(const Particle<Real>& p) const {
        return Relativistic ? inverseGamma(p.u, constants.inverseC2) : Real(1);
    }

    LARMOR_INLINE void begin(Particle<Real>& p, Real startInverseGamma) const {
        p.x = constants.inverseLengthScale * p.x + (Real(0.5) * constants.drift * startInverseGamma) * p.u;
    }

    /// Returns 1/γ after the kick.
    LARMOR_INLINE Real kick(Particle<Real>& p, const ScaledField<Real>& field, Real startInverseGamma) const {
        if constexpr (Electric || Scheme != Pusher::Boris) {
            p.u = kickWith<Relativistic>(Scheme, p.u, field, constants.inverseC2);
            return inverseGammaOf(p);
        } else {
            const Real factor = Relativistic ? startInverseGamma : Real(1);
            p.u = BorisRotation<Real>::about(factor * field.b)(p.u);
            return factor;
        }
    }

    /// `driftShare` is 1, or 1/2 for the last step of a launch.
    LARMOR_INLINE void step(Particle<Real>& p, const ScaledField<Real>& field, Real startInverseGamma,
                            Real driftShare) const {
        const Real factor = kick(p, field, startInverseGamma);
        p.x = p.x + (driftShare * constants.drift * factor) * p.u;
    }

    LARMOR_INLINE void step(Particle<Real>& p, const UniformKick<Real>& kick, Real driftShare) const
        requires(!Relativistic)
    {
        p.u = Electric ? kick.rotation(p.u) + kick.impulse : kick.rotation(p.u);
        p.x = p.x + (driftShare * constants.drift) * p.u;
    }

    /// Where the next step of a stored particle asks for the field.
    LARMOR_INLINE Vec3<Real> middleOfStep(Particle<Real> p) const {
        begin(p, inverseGammaOf(p));
        return p.x;
    }

    LARMOR_INLINE void end(Particle<Real>& p) const { p.x = constants.lengthScale * p.x; }
};

/// A running total over the particles lost since they were created.
struct Losses {
    unsigned long long particles;
    unsigned long long stepsTaken;
    unsigned long long offMap;   ///< of the particles, those that left a field map
    unsigned long long weight;   ///< in a Weigher's quanta
    unsigned long long squares;  ///< of the weights, for the error of the lost fraction
};

/// The particles of a range that take part in a launch, packed so that they fill whole warps.
struct ActiveList {
    unsigned* count;    ///< null if there is no list
    unsigned* offsets;  ///< from the start of the range
};

/// Everything that one launch of the mover needs, besides the field's coefficients.
template <class Real>
struct PushArguments {
    ParticleArrays<Real> arrays;
    ParticleRange range;
    StepConstants<Real> constants;
    int steps;
    Count firstStep;
    double startTime;
    double dt;
    const Real* timeTable;  ///< a row for each step: the coefficients that depend on time
    Losses* losses;
    /// These two are for a constant field. As arguments they take none of the GPU's registers, whose ports limit the
    /// speed of those loops.
    UniformKick<Real> constantKick;
    Shears<Real> shears;
    Weigher weigher;
    ActiveList active;

    LARMOR_INLINE void countLoss(Count id, int stepsTaken) const {
        addAtomically(losses->particles, 1);
        addAtomically(losses->stepsTaken, firstStep + stepsTaken);
        if (weigher.quanta == 0) return;
        const Count weight = weigher(id);
        addAtomically(losses->weight, weight);
        addAtomically(losses->squares, Count(rint(weigher.squareScale * double(weight) * double(weight))));
    }

    /// Records that a particle cannot take step `step` of this launch: its middle lies off a field map, or else it
    /// would leave a state that is not finite.
    LARMOR_INLINE void markFailed(Count id, int step, bool offMap) const {
        arrays.status[id] = offMap ? Status::OffMap : Status::NotFinite;
        arrays.lossTime[id] = startTime + step * dt;
        if (offMap) addAtomically(losses->offMap, 1);
        countLoss(id, step);
    }
};

}  // namespace larmor
