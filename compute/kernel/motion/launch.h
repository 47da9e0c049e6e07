#pragma once

#include "kernel/births/listing.h"
#include "kernel/math/random.h"
#include "kernel/motion/shears.h"
#include "kernel/walls/deposit.h"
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
    /// Added to the shared steps of each live particle, this gives the pushes. So it may be negative.
    unsigned long long stepsTaken;
    unsigned long long offMap;   ///< of the particles, those that left a field map
    unsigned long long weight;   ///< in a Weigher's quanta
    unsigned long long squares;  ///< of the weights, for the error of the lost fraction
};

/// Running totals since the particles were created.
struct Counters {
    Losses losses;
    unsigned long long absorbed;    ///< of the losses, those at a wall
    unsigned long long stopped;     ///< for good; like the respawned, they are not among the losses
    unsigned long long exhausted;   ///< of the losses, those that needed too many steps
    unsigned long long unfinished;  ///< how often a particle has had to leave some of a launch's steps for later
    unsigned long long orbiting;    ///< how often a pass of centres has left one to the pass of full orbits
    unsigned long long becameOrbits, becameCentres;
    unsigned long long started;  ///< of the particles that were waiting, less those that wait again
    unsigned long long lastEnd;  ///< the step by which the last to end had done so; not a sum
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
    Life life;
    Count wall;  ///< −1 at such an edge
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
    unsigned warps;     ///< that the device runs with none waiting for another. A short list is spread over them
    const unsigned char* skipped;  ///< if not null, a list in order of pace leaves out the offsets that are marked here
};

/// For a launch whose particles keep their own times. These are in units of dt from the launch's start.
struct OwnTimes {
    double start;    ///< of those that have no time of their own yet
    double end;      ///< a particle leaves the launch when a stint ends there or later
    double horizon;  ///< the next output, which no step passes
    double sinceEpoch;
    float longestStep;
    float angle;            ///< as in the outlook
    int mostStints;         ///< in one dt
    int leastLease = 1000;  ///< one holds all through the launch, if it and the step add up to this; see Pace
    int work;               ///< in steps; a particle that has done this much leaves the rest to another pass
};

/// For a scene of guiding centres, whose passes take turns with those of its full orbits. See kernel/centres.
struct CentreRules {
    bool theirPass;
    bool allowed;      ///< or else this source's particles become full orbits as they start, for good
    float error;       ///< that a step may make, as a share of its length
    float unevenness;  ///< the most that a centre may meet; see CentreField
    float longest;     ///< step, in units of dt
};

/// Everything that one launch needs, besides its program and its walls. Steps count from the launch's start.
template <class Real>
struct PushArguments {
    ParticleArrays<Real> arrays;
    ParticleRange range;
    StepConstants<Real> constants;
    int steps;
    Count firstStep;
    Count sharedSteps;  ///< of those before it, the ones that all particles took together
    double startTime;
    double dt;
    double stepShare;           ///< that dt, over the usual one
    const Real* timeTable;      ///< a row for each step: the coefficients that depend on time
    const Real* observerTable;  ///< the same for the observer
    const Real* outlookTable;
    OwnTimes own;
    CentreRules centres;
    unsigned long long seed;
    Count firstId;  ///< that the random numbers know the particle with id 0 by
    Counters* counters;
    /// These two are for a constant field. As arguments they take none of the GPU's registers, whose ports limit the
    /// speed of those loops.
    UniformKick<Real> constantKick;
    Shears<Real> shears;
    Weigher weigher;
    ActiveList active;
    HitLog log;
    bool respawn;
    bool again;  ///< another pass, for the reborn and the unfinished
    Deposit deposit;
    double turn;  ///< in steps; if not 0, see SourceSpec::keepsTurns

    LARMOR_INLINE double timeOf(double step) const { return startTime + step * dt; }

    /// When a particle's next step begins, or infinity if it takes no part in this pass.
    LARMOR_INLINE double ownTimeOf(Count id) const {
        constexpr double never = 1e300;
        const Status status = arrays.status[id];
        const bool isAhead = arrays.pace[id].stints != 0;
        if (status == Status::Waiting) return (arrays.birthTime[id] - startTime) / dt;
        if (status != Status::Alive) return never;
        return isAhead ? arrays.lossTime[id] - double(firstStep) : again ? never : own.start;
    }

    /// One with no step to take does, if it is born as the launch ends, or has been waiting there for the output.
    LARMOR_INLINE bool takesPart(Count id, double time) const {
        if (arrays.centreStep != nullptr && !centres.theirPass && arrays.centreStep[id] != CentreSteps::fullOrbit)
            return false;
        if (time < own.end) return true;
        if (arrays.status[id] == Status::Waiting) return time <= own.end + 1e-9;
        return own.end == own.horizon && arrays.status[id] == Status::Alive && arrays.pace[id].stints != 0;
    }

    /// Returns whether it takes part, and starts it if it was waiting.
    LARMOR_INLINE bool admit(Count id, double time) const {
        if (!takesPart(id, time)) return false;
        if (arrays.status[id] == Status::Waiting) {
            arrays.status[id] = Status::Alive;
            addToCounter(counters->started, 1);
        }
        return true;
    }

    /// Notes the time at which a live particle leaves this pass. At an output it has none of its own.
    LARMOR_INLINE void park(Count id, Pace pace, double time) const {
        pace.stints = time >= own.end && own.end == own.horizon ? 0 : larger(unsigned(pace.stints), 1U);
        arrays.pace[id] = pace;
        if (pace.stints != 0) arrays.lossTime[id] = double(firstStep) + time;
    }

    LARMOR_INLINE Dice dice() const { return {seed, firstId, double(firstStep)}; }

    LARMOR_INLINE Particle<Real> scaledDown(const Particle<Real>& p) const {
        return {constants.inverseLengthScale * p.x, p.u};
    }
    LARMOR_INLINE Particle<Real> scaledUp(const Particle<Real>& p) const { return {constants.lengthScale * p.x, p.u}; }

    /// Stores a particle whose life is over at `step`.
    LARMOR_INLINE void end(Count id, Status fate, const Particle<Real>& p, double step, int stepsTaken) const {
        arrays.store(id, scaledUp(p));
        if (fate == Status::OffMap) logHit(id, -1, p, step);
        addToCounter(counters->losses.stepsTaken, stepsTaken);
        const bool failed = fate == Status::NotFinite || fate == Status::TooManySteps;
        respawn && !failed ? spend(id, fate, step) : retire(id, fate, step);
    }

    LARMOR_INLINE void retire(Count id, Status fate, double step) const {
        arrays.status[id] = fate;
        arrays.lossTime[id] = timeOf(step);
        if (own.horizon > own.end) raiseAtomically(counters->lastEnd, larger(firstStep + Count(ceil(step)), Count(0)));
        Losses& losses = counters->losses;
        addToCounter(losses.stepsTaken, sharedSteps);
        addToCounter(fate == Status::Stopped ? counters->stopped : losses.particles, 1);
        if (fate == Status::Stopped) return;
        if (fate != Status::NotFinite) {
            addToCounter(fate == Status::OffMap     ? losses.offMap
                         : fate == Status::Absorbed ? counters->absorbed
                                                    : counters->exhausted,
                         1);
        }
        if (weigher.quanta == 0) return;
        const Count weight = weigher(id);
        addToCounter(losses.weight, weight);
        addToCounter(losses.squares, Count(rint(weigher.squareScale * double(weight) * double(weight))));
    }

    /// The next life begins at once. But after one of no length it waits for a whole step, or time would stand still.
    LARMOR_INLINE void spend(Count id, Status fate, double step) const {
        constexpr double briefest = 1e-3;
        const double age = (timeOf(step) - arrays.birthTime[id]) / dt;
        const double next = turn > 0 ? step + larger(turn - age, 0.0)
                                     : smaller(age < briefest ? floor(step + briefest) + 1 : step, own.horizon);
        if (turn > 0) addToCounter(counters->started, -1);
        if (deposit.ages != nullptr) depositAge(deposit, id, -1, arrays.lifeOf(id), timeOf(step));
        arrays.status[id] = Status::Spent;
        arrays.lifeNumber[id] = larger(arrays.lifeNumber[id] + 1, firstStep + Count(ceil(next)));
        arrays.birthTime[id] = timeOf(next);
        arrays.lossTime[id] = double(firstStep) + next;
        arrays.pace[id] = {.stints = 1};
        addToCounter(counters->respawned, 1);
        if (fate == Status::OffMap) addToCounter(counters->respawnedOffMap, 1);
    }

    LARMOR_INLINE void countHit(Count id, int wall, WallAction action, const Particle<Real>& state, double step) const {
        addToCounter(counters->hits[wall], 1);
        if (weigher.quanta > 0) addToCounter(counters->hitWeights[wall], weigher(id));
        if (deposit.takes(action)) depositHit(deposit, id, wall, scaledUp(state), constants.inverseC2, weigher);
        if (deposit.ages != nullptr)
            depositAge(deposit, id, wall, arrays.lifeOf(id), timeOf(step),
                       kineticEnergyPerMass(state.u, constants.inverseC2));
        if (action != WallAction::Periodic || log.periodicToo) logHit(id, wall, state, step);
    }

    LARMOR_INLINE void logHit(Count id, int wall, const Particle<Real>& state, double step) const {
        if (id >= log.end || id % log.stride != 0) return;
        const Count slot = addAtomically(counters->logged, 1);
        if (slot >= log.capacity) return;
        log.hits[slot] = {
            {convert<double>(scaledUp(state).x), convert<double>(state.u)}, timeOf(step), id, arrays.lifeOf(id), wall};
    }
};

}  // namespace larmor
