#pragma once

#include "kernel/motion/mover.h"
#include "kernel/walls/drift.h"

// What can happen to a particle in the middle of a launch: it starts, meets a wall, or is lost.
namespace larmor {

/// Running totals since the particles were created.
struct Counters {
    Losses losses;                             ///< a late start counts against the steps taken
    unsigned long long absorbed;               ///< of the losses, those at a wall
    unsigned long long started;                ///< of the particles that were waiting
    unsigned long long respawned;              ///< these are not among the losses
    unsigned long long respawnedOffMap;        ///< of those, the ones that left a field map
    unsigned long long logged;                 ///< since the log was last emptied, whether they fitted or not
    unsigned long long hits[wallLimit];        ///< at each wall
    unsigned long long hitWeights[wallLimit];  ///< the same, in a Weigher's quanta
};

/// A particle at a wall.
struct Hit {
    Particle<double> state;
    double time;
    Count id;
    Count bornAt;  ///< the step, which tells one life from the next
    Count wall;
};

struct EventArguments {
    Counters* counters;
    Hit* log;
    Count logCapacity;
    Count loggedEnd;     ///< the hits of particles with a lower id go into the log,
    Count loggedStride;  ///< if it is a multiple of this
    bool respawn;
    bool rebornOnly;  ///< the others have taken this launch's steps already
};

/// The rare paths of a launch. Positions are in the launch's unit of length.
template <class Real, class Shapes = AnyShapes>
struct Events {
    const PushArguments<Real>& push;
    const EventArguments& arguments;
    WalledDrift<Real, Shapes> drift;

    /// The step of this launch at which a particle joins in; −1 if it does not.
    LARMOR_INLINE int join(Count id) const {
        const Status status = push.arrays.status[id];
        if (status == Status::Alive) return arguments.rebornOnly ? -1 : 0;
        if (status != Status::Waiting && status != Status::Reborn) return -1;
        const auto start = Count(push.arrays.lossTime[id]);
        if (start > push.firstStep + push.steps) return -1;
        if (status == Status::Waiting) {
            addAtomically(arguments.counters->started, 1);
            addAtomically(arguments.counters->losses.stepsTaken, -start);
        }
        push.arrays.status[id] = Status::Alive;
        return int(start - push.firstStep);
    }

    /// Takes the leg round whole step `step` with care. Returns false if the particle is lost, and has then stored it.
    /// `lastU` is from before the last kick.
    template <class Field>
    LARMOR_INLINE bool takeLeg(Count id, int step, Leg<Real> leg, Particle<Real>& p, const Vec3<Real>& lastU,
                               const Field& field, int timedCount) const {
        const auto timed = [&](int row) { return push.timeTable + row * timedCount; };
        if (!isFinite(p)) {
            const int last = leg.from < 0 ? step - 1 : step;
            store(id, {p.x + (leg.from * drift.drift) * velocity(lastU, drift.inverseC2), lastU});
            const bool offMap = field.isOffMap(p.x, timed(last));
            if (offMap && arguments.respawn) {
                markSpent(id, last + 1);
                addAtomically(arguments.counters->respawnedOffMap, 1);
            } else {
                push.markFailed(id, last, offMap);
            }
            return false;
        }
        if (leg.from == leg.to) return true;
        const auto stepAround = [&](Real when) { return when < 0 || leg.to == 0 ? step - 1 : step; };
        const int wall = drift.take(
            p, leg, [&](const Vec3<Real>& place, Real when) { return field.at(place, timed(stepAround(when))); },
            [&](int index, const Particle<Real>& state, Real when) { record(id, index, state, timeOf(step, when)); });
        if (wall < 0) return true;

        store(id, p);
        const int stepsTaken = stepAround(leg.from) + 1;
        if (arguments.respawn) {
            markSpent(id, stepsTaken);
        } else {
            push.arrays.status[id] = absorbedBy(wall);
            push.arrays.lossTime[id] = timeOf(step, leg.from);
            addAtomically(arguments.counters->absorbed, 1);
            push.countLoss(id, stepsTaken);
        }
        return false;
    }

    LARMOR_INLINE void store(Count id, const Particle<Real>& p) const {
        push.arrays.store(id, {push.constants.lengthScale * p.x, p.u});
    }

    LARMOR_INLINE double timeOf(int step, Real when) const { return push.startTime + (step + double(when)) * push.dt; }

    LARMOR_INLINE void markSpent(Count id, int stepsTaken) const {
        push.arrays.status[id] = Status::Spent;
        push.arrays.lossTime[id] = double(push.firstStep + stepsTaken);
        addAtomically(arguments.counters->respawned, 1);
    }

    LARMOR_INLINE void record(Count id, int wall, const Particle<Real>& state, double time) const {
        addAtomically(arguments.counters->hits[wall], 1);
        if (push.weigher.quanta > 0) addAtomically(arguments.counters->hitWeights[wall], push.weigher(id));
        const WallAction action = drift.walls[wall].action;
        if (id >= arguments.loggedEnd || id % arguments.loggedStride != 0 || action == WallAction::Periodic) return;
        const Count slot = addAtomically(arguments.counters->logged, 1);
        if (slot >= arguments.logCapacity) return;
        arguments.log[slot] = {{convert<double>(push.constants.lengthScale * state.x), convert<double>(state.u)},
                               time,
                               id,
                               Count(push.arrays.lossTime[id]),
                               wall};
    }
};

}  // namespace larmor
