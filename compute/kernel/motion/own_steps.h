#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/launch.h"
#include "kernel/motion/outlook.h"
#include "kernel/motion/tempo.h"
#include "kernel/walls/wall_hits.h"

// A particle with a time of its own goes in *stints* of equal steps. Now and then it *looks*: a program bounds the
// field over a span ahead, and the stints are chosen to stay within what those bounds allow. Times are in units of dt.
namespace larmor {

/// In steps. The threads of a warp wait for the longest, so a look that holds for more is a *lease* of several stints.
constexpr int longestStint = 32;

/// Its steps are numbered from −steps to 0.
struct Stint {
    static constexpr int hopeless = -1;

    int steps;  ///< 0 if the particle must look again
    Tempo tempo;
};

/// What the walls add to an Outlook.
template <class Real>
struct WallOutlook {
    Real change = 0;
    Real untilBounce = Real(openSpace);
    Real clearTime = Real(openSpace);  ///< however its path may bend
};

/// `Bounces` is set where a wall can turn or move a particle, which makes its outlook void.
template <bool Electric, bool Bounces, class Real, class Walls>
LARMOR_INLINE WallOutlook<Real> lookAtWalls(const PushArguments<Real>& push, const Walls& walls,
                                            const Particle<Real>& p, Real impulse, Real span) {
    WallOutlook<Real> seen;
    if constexpr (Electric || Bounces) {
        const Real drift = push.constants.drift;
        Real room = openSpace, bounceRoom = openSpace;
        walls.forEach([&]<WallShape Shape>(ShapeTag<Shape> /*tag*/, const Wall<Real>& wall) {
            const Real distance = fabs(clearance(Shape, wall, p.x));
            room = smaller(room, distance);
            if (wall.action == WallAction::Reflect || wall.action == WallAction::Periodic)
                bounceRoom = smaller(bounceRoom, distance);
        });
        // A leg cuts the corner of a parabola, so a step must add little to the speed at which it would hit.
        // One at rest on a cathode would have no step at all, so the speed that a moment brings is added.
        const Real least = Real(1e-6) * impulse;
        const Real arriving2 = dot(p.u, p.u) + 2 * impulse * room / fabs(drift) + least * least;
        if (impulse > 0) seen.change = impulse * inverseSqrt(arriving2) / Real(push.own.angle);
        if constexpr (Bounces) {
            const Vec3<Real> v = velocity(p.u, push.constants.inverseC2);
            seen.clearTime = bounceRoom / (fabs(drift) * (length(v) + impulse * span));
            LARMOR_NO_UNROLL
            for (int i = 0; i < walls.count && seen.clearTime < span; ++i) {
                Wall<Real> wall = walls.each[i];
                wall.shape = Walls::among(wall.shape);
                if (wall.action == WallAction::Reflect || wall.action == WallAction::Periodic)
                    seen.untilBounce =
                        smaller(seen.untilBounce, span * contactWith(wall, p.x, (span * drift) * v).share);
            }
        }
    }
    return seen;
}

/// One particle's way through a pass of a launch.
template <class Real>
class Voyage {
public:
    /// Most frames of the window are one stint of a lease, which leaves the pace as it was. Otherwise this has no
    /// steps.
    LARMOR_INLINE static Stint wholeLaunch(const PushArguments<Real>& push, Pace pace) {
        const float steps = float(push.steps) * float(powerOfTwo(-pace.step));
        const bool holds =
            (pace.stints == 0) & (pace.lease != 0) & (pace.step + int(pace.lease) >= push.own.leastLease);
        const float count = ceil(steps * float(1 - 1e-5));
        return {(holds & (steps <= longestStint)) ? int(count) : 0,
                {true, push.own.end, double(Real(push.steps) / Real(count))}};
    }

    /// Returns false if the particle takes no part.
    LARMOR_INLINE bool begin(const PushArguments<Real>& push, Count id) {
        time_ = push.ownTimeOf(id);
        if (!push.admit(id, time_)) return false;
        pace_ = push.arrays.pace[id];
        work_ = stints_ = 0;
        return true;
    }

    LARMOR_INLINE bool goesOn(const PushArguments<Real>& push) const { return !isDone(push) && work_ < push.own.work; }
    LARMOR_INLINE bool isDone(const PushArguments<Real>& push) const { return time_ >= push.own.end; }
    LARMOR_INLINE double time() const { return time_; }

    LARMOR_INLINE Passage<Real> passageOf(const Particle<Real>& p) const { return {p.u, Real(time_), span()}; }
    LARMOR_INLINE Real span() const { return powerOfTwo(pace_.span + firstSpan); }

    /// Stores a particle that is alive. `p` is in the launch's unit of length.
    LARMOR_INLINE void end(const PushArguments<Real>& push, Count id, const Particle<Real>& p) const {
        push.arrays.store(id, push.scaledUp(p));
        push.park(id, pace_, time_);
        if (!isDone(push)) addToCounter(push.counters->unfinished, 1);
    }

    /// With a set dt: a part of a step up to the next whole one, or else all the whole ones that are left.
    LARMOR_INLINE Stint keepInStep(const PushArguments<Real>& push) {
        const int whole = int(smaller(push.own.end - time_, double(longestStint)));
        if (floor(time_) == time_ && whole > 0) return take(push, whole, 1, time_ + whole);
        const double next = smaller(floor(time_) + 1, push.own.end);
        return take(push, 1, Real(next - time_), next);
    }

    /// The next stint of its lease. It has no steps if the particle must look.
    LARMOR_INLINE Stint goOnAsBefore(const PushArguments<Real>& push) {
        const Real step = powerOfTwo(pace_.step);
        const double time = smaller(push.own.horizon - time_, double(longestStint * step));
        const auto perLease = double(powerOfTwo(-pace_.step - 2 - int(pace_.lease)));
        const double now = (push.own.sinceEpoch + time_) * perLease, begun = floor(now);
        if (pace_.lease == 0 || stintsSinceWholeDt() >= push.own.mostStints || now == begun ||
            now + time * perLease > begun + 1)
            return {};
        // The usual case needs no division, which would delay the slowest particle of a run.
        if (time < push.own.horizon - time_) return take(push, longestStint, step, time_ + time);
        return divide(push, longestStint * step, step, false);
    }

    LARMOR_INLINE Stint choose(const PushArguments<Real>& push, const Outlook<Real>& field,
                               const WallOutlook<Real>& walls) {
        constexpr int stepsInALook = 8;
        work_ += stepsInALook;
        pace_.lease = 0;
        // No need to wait for the count, if at this rate of turning it could not pass one dt.
        const bool tooFast =
            stintsSinceWholeDt() > 1024 && field.gyration * Real(push.own.angle) > 4 * Real(push.own.mostStints);
        if (field.singular > 0 || tooFast || stintsSinceWholeDt() >= push.own.mostStints) return {Stint::hopeless};
        const Real tried = span();
        Real reach = smaller(tried, reciprocal(field.reach));
        // The field may be undefined at this very point, and no farther.
        if (field.impulse + field.gyration != field.impulse + field.gyration) reach = smaller(reach, Real(0x1p-20));
        const int spanLevel = levelOf(tried);
        if (2 * reach < tried && spanLevel > finestLevel) {
            // Bounds over so long a span are too loose to choose a step by.
            pace_.span = ((levelOf(reach) + spanLevel) >> 1) - firstSpan;
            return take(push, 0, 0, time_);
        }
        const Real step = smoothStep(
            field.gyration, larger(larger(field.change, walls.change), reciprocal(Real(push.own.longestStep))));

        Real toEdge = Real(1) / field.edge, longest = smaller(step, reciprocal(field.nearEdge));
        const Real crawl = smaller(step, Real(1)) / 256;
        if (stintsSinceWholeDt() > 256 && 2 * crawl * field.evidentEdge < 1) {
            // It slides along an edge, where no bound can tell its side.
            toEdge = larger(toEdge, crawl);
            longest = larger(longest, crawl);
        }
        const Real finest = powerOfTwo(finestLevel);
        Real time = larger(smaller(reach, toEdge), finest);
        longest = larger(longest, finest);
        const int growth = field.reach * tried > Real(0.5)                    ? 0
                           : tried < step && field.reach * tried < Real(0.02) ? 3
                                                                              : 1;
        const int nextSpan = time < tried ? (levelOf(time) + spanLevel + 1) >> 1 : spanLevel + growth;
        pace_.span = smaller(nextSpan, levelOf(step) + longestSpan) - firstSpan;

        bool endsThere = toEdge <= reach;
        if (walls.clearTime < time) {
            const Real single = smaller(longest, walls.untilBounce + crawl / 4);
            endsThere = endsThere && single >= time;
            time = smaller(time, larger(walls.clearTime, single));
        }
        const double leaseEnd = longest == step && time <= walls.clearTime ? time_ + double(time) : time_;
        const Stint stint = divide(push, time, longest, endsThere);
        if (stint.steps > 0) takeLease(push, leaseEnd);
        return stint;
    }

private:
    // Powers of two: of dt, and the last of a step.
    static constexpr int finestLevel = -56, firstSpan = 7, longestSpan = 9;

    LARMOR_INLINE static Real powerOfTwo(int level) { return Real(floatOfBits(unsigned(level + 127) << 23)); }

    /// Of the greatest power of two that is not above `time`.
    LARMOR_INLINE static int levelOf(Real time) { return larger(int(bitsOf(float(time)) >> 23) - 127, finestLevel); }

    /// Steps that change with the phase of a periodic motion give it a false drift. So a particle holds on to the
    /// shortest that it has needed, unless that is far too short. The arguments are one over the step that they allow.
    LARMOR_INLINE Real smoothStep(Real gyration, Real change) {
        const int allowed = levelOf(reciprocal(larger(gyration, change)));
        const int mostWaste = gyration >= change ? 10 : 3;  // a mirror ratio may be a thousand
        const int level = pace_.hold != 0 ? smaller(allowed, larger(int(pace_.step), allowed - mostWaste)) : allowed;
        pace_.step = level;
        if (level == allowed) pace_.hold = 2;
        return powerOfTwo(level);
    }

    /// Up to `time` ahead, in steps of at most `longest`.
    LARMOR_INLINE Stint divide(const PushArguments<Real>& push, Real time, Real longest, bool endsThere) {
        const double left = push.own.horizon - time_;
        const bool arrives = left <= double(time);
        if (arrives) time = Real(left);
        const Real steps = time / longest;
        if (steps > longestStint) return take(push, longestStint, longest, time_ + longestStint * double(longest));
        if (!arrives && !endsThere && steps >= 1)
            return take(push, int(steps), longest, time_ + int(steps) * double(longest));
        const int count = larger(int(ceil(steps * Real(1 - 1e-5))), 1);
        return take(push, count, time / Real(count), arrives ? push.own.horizon : time_ + double(time));
    }

    /// Leases end on multiples of a power of two, so that the threads of a warp look together.
    LARMOR_INLINE void takeLease(const PushArguments<Real>& push, double end) {
        const auto perEight = double(powerOfTwo(-pace_.step - 3));
        const double cycles = (push.own.sinceEpoch + time_) * perEight / 64, now = 64 * (cycles - floor(cycles));
        const int differing = int(now) ^ int(smaller(now + larger(end - time_, 0.0) * perEight, 127.0));
        pace_.lease = differing != 0 ? levelOf(Real(differing)) + 1 : 0;
    }

    LARMOR_INLINE int stintsSinceWholeDt() const { return 8 * int(pace_.stints); }

    LARMOR_INLINE Stint take(const PushArguments<Real>& push, int steps, Real share, double end) {
        end = smaller(end, push.own.horizon);
        // It lets go of a step that it has not needed while the run doubled in length.
        if (pace_.hold != 0 && (bitsOf(push.own.sinceEpoch + end) ^ bitsOf(push.own.sinceEpoch + time_)) >> 52 != 0)
            --pace_.hold;
        const int uncounted = push.own.angle > 0.03F ? 7 : 127;  // a tight tolerance is allowed more
        pace_.stints = floor(end) > floor(time_) ? 1 : pace_.stints + unsigned((stints_++ & uncounted) == 0);
        time_ = end;
        work_ += steps;
        return {steps, {true, end, double(share)}};
    }

    double time_ = 0;
    Pace pace_{};
    int work_ = 0, stints_ = 0;
};

}  // namespace larmor
