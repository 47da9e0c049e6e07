#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/lane.h"
#include "kernel/motion/launch.h"
#include "kernel/motion/tempo.h"
#include "kernel/tallies/observer.h"
#include "kernel/walls/drift.h"

namespace larmor {

struct NoWalls {
    static constexpr bool present = false;
    static constexpr bool slackShowsFailure = false;
};

/// Finishes the leg round the whole step that it is `at`, of a particle that may meet a wall or has failed. One that is
/// lost is stored, and comes back `gone`. It is out of line, and takes its lane by value, so that the loop stays in
/// registers.
template <class Real, class Program, class Walls, class Observer>
LARMOR_OUT_OF_LINE Lane<Real> takeLegWithCare(const PushArguments<Real>& push, const Program& program,
                                              const Walls& walls, const Observer observer, Pusher pusher,
                                              int timedCount, Lane<Real> lane, const Whereabouts at, Real to) {
    const auto [id, step, tempo] = at;
    const Real drift = lane.share * push.constants.drift, inverseC2 = push.constants.inverseC2;
    const auto timed = [&](int taken) { return push.timeTable + at.tempo.rowOf(taken) * timedCount; };
    Leg<Real> leg{lane.legStart(), to};
    const auto end = [&](Status fate, const Particle<Real>& p, double when, int stepsTaken) {
        push.end(at.id, fate, p, at.tempo.timeOf(when), stepsTaken);
        lane.phase = Lane<Real>::gone;
    };
    lane.phase = Lane<Real>::atMidStep;
    if (!isFinite(lane.p) && push.arrays.status[id] != Status::Alive) {
        lane.phase = Lane<Real>::gone;  // the observer has stopped it
    } else if (!isFinite(lane.p)) {
        // It goes back to the start of the step that it could not take.
        const int failed = leg.from < 0 ? step - 1 : step;
        const Vec3<Real> back = (leg.from * drift) * velocity(lane.lastU, inverseC2);
        const bool offMap = program.isOffMap(lane.p.x, timed(failed), {.delay = tempo.delayOf(failed, Real(0))});
        end(offMap ? Status::OffMap : Status::NotFinite, {lane.p.x + back, lane.lastU}, failed, failed);
    } else if constexpr (Walls::present) {
        if (leg.from == leg.to) return lane;
        const auto stepAround = [&](Real when) { return when < 0 || to == 0 ? at.step - 1 : at.step; };
        const int wall = WalledDrift<Real, Walls>{walls.each, walls.count, drift, inverseC2, pusher}.take(
            lane.p, leg,
            [&](const Vec3<Real>& place, Real when) {
                const int around = stepAround(when);
                const auto [e, b] = named<ScaledField<Real>>(
                    program.at(place, timed(around), Passage<Real>{.delay = at.tempo.delayOf(around, Real(0))}));
                return ScaledField<Real>{lane.share * e, lane.share * b};
            },
            [&](int index, const Particle<Real>& state, Real when) {
                const int around = stepAround(when);
                push.countHit(at.id, index, walls.each[index].action, state, at.tempo.timeOf(at.step + double(when)));
                observer.seeHit(push, {at.id, around, at.tempo}, index, state,
                                when + Real(at.step - around) - Real(0.5));
            });
        if (wall == -1) return lane;
        if (wall >= 0) push.arrays.wall[id] = static_cast<unsigned char>(wall);
        end(wall >= 0 ? Status::Absorbed : Status::TooManySteps, lane.p, step + double(leg.from),
            stepAround(leg.from) + 1);
    } else {
        lane.p.x = lane.p.x + ((to - leg.from) * drift * lane.inverseGamma) * lane.p.u;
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

    LARMOR_INLINE Lane<Real> operator()(const Lane<Real>& lane, const Whereabouts& at, Real to) const {
        return takeLegWithCare(push, program, walls, observer, pusher, timedCount, lane, at, to);
    }
};

}  // namespace larmor
