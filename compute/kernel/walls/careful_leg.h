#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/lane.h"
#include "kernel/motion/launch.h"
#include "kernel/tallies/observer.h"
#include "kernel/walls/drift.h"

namespace larmor {

struct NoWalls {
    static constexpr bool present = false;
    static constexpr bool slackShowsFailure = false;
};

/// Finishes the leg round whole step `step`, of a particle that may meet a wall or has failed. One that is lost is
/// stored, and comes back `gone`. It is out of line, and takes its lane by value, so that the loop stays in registers.
template <class Real, class Program, class Walls, class Observer>
LARMOR_OUT_OF_LINE Lane<Real> takeLegWithCare(const PushArguments<Real>& push, const Program& program,
                                              const Walls& walls, const Observer observer, Pusher pusher,
                                              int timedCount, Lane<Real> lane, Count id, int step, Real to) {
    const StepConstants<Real>& constants = push.constants;
    const auto timed = [&](int row) { return push.timeTable + row * timedCount; };
    Leg<Real> leg{lane.legStart(), to};
    const auto end = [&](Status fate, const Particle<Real>& p, double when, int stepsTaken, int nextBirth) {
        push.end(id, fate, p, when, stepsTaken, nextBirth);
        lane.phase = Lane<Real>::gone;
    };
    lane.phase = Lane<Real>::atMidStep;
    if (!isFinite(lane.p) && push.arrays.status[id] != Status::Alive) {
        lane.phase = Lane<Real>::gone;  // the observer has stopped it
    } else if (!isFinite(lane.p)) {
        // It goes back to the start of the step that it could not take.
        const int failed = leg.from < 0 ? step - 1 : step;
        const Vec3<Real> back = (leg.from * constants.drift) * velocity(lane.lastU, constants.inverseC2);
        end(program.isOffMap(lane.p.x, timed(failed)) ? Status::OffMap : Status::NotFinite,
            {lane.p.x + back, lane.lastU}, failed, failed, failed + 1);
    } else if constexpr (Walls::present) {
        if (leg.from == leg.to) return lane;
        const auto stepAround = [&](Real when) { return when < 0 || to == 0 ? step - 1 : step; };
        const WalledDrift<Real, Walls> drift{walls.each, walls.count, constants.drift, constants.inverseC2, pusher};
        const int wall = drift.take(
            lane.p, leg,
            [&](const Vec3<Real>& place, Real when) {
                return named<ScaledField<Real>>(program.at(place, timed(stepAround(when))));
            },
            [&](int index, const Particle<Real>& state, Real when) {
                push.countHit(id, index, walls.each[index].action, state, step + double(when));
                observer.seeHit(push, id, index, state, stepAround(when),
                                when + Real(step - stepAround(when)) - Real(0.5));
            });
        if (wall < 0) return lane;
        push.arrays.wall[id] = static_cast<unsigned char>(wall);
        const int stepsTaken = stepAround(leg.from) + 1;
        end(Status::Absorbed, lane.p, step + double(leg.from), stepsTaken, stepsTaken);
    } else {
        lane.p.x = lane.p.x + ((to - leg.from) * constants.drift * lane.inverseGamma) * lane.p.u;
    }
    return lane;
}

/// The same, as WatchedLegs asks for it.
template <class Real, class Program, class Walls, class Observer>
struct CarefulLeg {
    const PushArguments<Real>& push;
    const Program& program;
    const Walls& walls;
    Observer observer;
    Pusher pusher;
    int timedCount;

    LARMOR_INLINE Lane<Real> operator()(const Lane<Real>& lane, Count id, int step, Real to) const {
        return takeLegWithCare(push, program, walls, observer, pusher, timedCount, lane, id, step, to);
    }
};

}  // namespace larmor
