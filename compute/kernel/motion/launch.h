#pragma once

#include "kernel/births/listing.h"
#include "kernel/motion/shears.h"
#include "kernel/walls/walls.h"

// A launch takes some particles of one source through some steps. This file has its numbers, and its bookkeeping.
namespace larmor {

template <class Real>
struct StepConstants {
    Real lengthScale;  ///< within a launch, positions are in this unit; a power of two, so scaling rounds nothing
    Real inverseLengthScale;
    Real drift;  ///< dt / lengthScale
    Real inverseC2;
};

struct Losses {
    unsigned long long particles;
    unsigned long long stepsTaken;  ///< a late start counts against these
    unsigned long long offMap;      ///< of the particles, those that left a field map
    unsigned long long weight;      ///< in a Weigher's quanta
    unsigned long long squares;     ///< of the weights, for the error of the lost fraction
};

/// Running totals since the particles were created.
struct Counters {
    Losses losses;
    unsigned long long absorbed;  ///< of the losses, those at a wall
    unsigned long long stopped;   ///< for good; like the respawned, they are not among the losses
    unsigned long long started;   ///< of the particles that were waiting
    unsigned long long respawned;
    unsigned long long respawnedOffMap;        ///< of those, the ones that left a field map
    unsigned long long logged;                 ///< since the log was last emptied, whether they fitted or not
    unsigned long long hits[wallLimit];        ///< at each wall
    unsigned long long hitWeights[wallLimit];  ///< the same, in a Weigher's quanta
};

/// A particle at a wall, or at the edge of a map.
struct Hit {
    Particle<double> state;
    double time;
    Count id;
    Count bornAt;  ///< the step, which tells one life from the next
    Count wall;    ///< −1 at such an edge
};

struct HitLog {
    Hit* hits;
    Count capacity;
    Count end;     ///< the hits of particles with a lower id go into the log,
    Count stride;  ///< if it is a multiple of this
    bool periodicToo;
};

/// The particles of a range that take part in a launch, packed so that they fill whole warps.
struct ActiveList {
    unsigned* count;    ///< null if there is no list
    unsigned* offsets;  ///< from the start of the range
};

/// Everything that one launch needs, besides its program and its walls. Steps count from the launch's start.
template <class Real>
struct PushArguments {
    ParticleArrays<Real> arrays;
    ParticleRange range;
    StepConstants<Real> constants;
    int steps;
    Count firstStep;
    double startTime;
    double dt;
    double stepShare;           ///< that dt, over the usual one
    const Real* timeTable;      ///< a row for each step: the coefficients that depend on time
    const Real* observerTable;  ///< the same for the observer
    Counters* counters;
    /// These two are for a constant field. As arguments they take none of the GPU's registers, whose ports limit the
    /// speed of those loops.
    UniformKick<Real> constantKick;
    Shears<Real> shears;
    Weigher weigher;
    ActiveList active;
    HitLog log;
    bool respawn;
    bool rebornOnly;  ///< the others have taken this launch's steps already

    LARMOR_INLINE double timeOf(double step) const { return startTime + step * dt; }

    /// The step at which a particle joins in; −1 if it does not.
    LARMOR_INLINE int join(Count id) const {
        const Status status = arrays.status[id];
        if (status == Status::Alive) return rebornOnly ? -1 : 0;
        if (status != Status::Waiting && status != Status::Reborn) return -1;
        const Count start = arrays.bornAt[id];
        if (start > firstStep + steps) return -1;
        if (status == Status::Waiting) {
            addAtomically(counters->started, 1);
            addAtomically(counters->losses.stepsTaken, -start);
        }
        arrays.status[id] = Status::Alive;
        return int(start - firstStep);
    }

    LARMOR_INLINE Particle<Real> scaledDown(const Particle<Real>& p) const {
        return {constants.inverseLengthScale * p.x, p.u};
    }
    LARMOR_INLINE Particle<Real> scaledUp(const Particle<Real>& p) const { return {constants.lengthScale * p.x, p.u}; }

    /// Stores a particle whose life is over at `step`. If it respawns, it is born again at `nextBirth`.
    LARMOR_INLINE void end(Count id, Status fate, const Particle<Real>& p, double step, int stepsTaken,
                           int nextBirth) const {
        arrays.store(id, scaledUp(p));
        if (fate == Status::OffMap) logHit(id, -1, p, step);
        respawn&& fate != Status::NotFinite ? spend(id, fate, nextBirth) : retire(id, fate, step, stepsTaken);
    }

    LARMOR_INLINE void retire(Count id, Status fate, double step, int stepsTaken) const {
        arrays.status[id] = fate;
        arrays.lossTime[id] = timeOf(step);
        Losses& losses = counters->losses;
        addAtomically(losses.stepsTaken, firstStep + stepsTaken);
        addAtomically(fate == Status::Stopped ? counters->stopped : losses.particles, 1);
        if (fate == Status::Stopped) return;
        if (fate != Status::NotFinite) addAtomically(fate == Status::OffMap ? losses.offMap : counters->absorbed, 1);
        if (weigher.quanta == 0) return;
        const Count weight = weigher(id);
        addAtomically(losses.weight, weight);
        addAtomically(losses.squares, Count(rint(weigher.squareScale * double(weight) * double(weight))));
    }

    LARMOR_INLINE void spend(Count id, Status fate, int step) const {
        arrays.status[id] = Status::Spent;
        arrays.bornAt[id] = firstStep + step;
        addAtomically(counters->respawned, 1);
        if (fate == Status::OffMap) addAtomically(counters->respawnedOffMap, 1);
    }

    LARMOR_INLINE void countHit(Count id, int wall, WallAction action, const Particle<Real>& state, double step) const {
        addAtomically(counters->hits[wall], 1);
        if (weigher.quanta > 0) addAtomically(counters->hitWeights[wall], weigher(id));
        if (action != WallAction::Periodic || log.periodicToo) logHit(id, wall, state, step);
    }

    LARMOR_INLINE void logHit(Count id, int wall, const Particle<Real>& state, double step) const {
        if (id >= log.end || id % log.stride != 0) return;
        const Count slot = addAtomically(counters->logged, 1);
        if (slot >= log.capacity) return;
        log.hits[slot] = {{convert<double>(scaledUp(state).x), convert<double>(state.u)},
                          timeOf(step),
                          id,
                          arrays.birthStepOf(id),
                          wall};
    }
};

}  // namespace larmor
