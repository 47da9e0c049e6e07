#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/launch.h"
#include "kernel/motion/outlook.h"
#include "kernel/motion/tempo.h"
#include "kernel/walls/wall_hits.h"

// A particle with a time of its own goes in *stints* of equal steps. Before each it *looks*: a program bounds the field
// over a span ahead, and the stint is chosen to stay within what those bounds allow. Times are in units of dt.
namespace larmor {

constexpr int stintBits = 7;
constexpr int longestStint = 1 << stintBits;  ///< in steps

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
        const Real arriving2 = dot(p.u, p.u) + 2 * impulse * room / fabs(drift);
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
    /// Returns false if the particle takes no part.
    LARMOR_INLINE bool begin(const PushArguments<Real>& push, Count id) {
        time_ = push.ownTimeOf(id);
        if (!push.takesPart(id, time_)) return false;
        pace_ = push.arrays.pace[id];
        work_ = 0;
        if (push.arrays.status[id] == Status::Waiting) {
            push.arrays.status[id] = Status::Alive;

            addAtomically(push.counters->started, 1);
        }
        return true;
    }

    LARMOR_INLINE bool goesOn(const PushArguments<Real>& push) const { return !isDone(push) && work_ < push.own.work; }
    LARMOR_INLINE bool isDone(const PushArguments<Real>& push) const { return time_ >= push.own.end; }
    LARMOR_INLINE double time() const { return time_; }

    LARMOR_INLINE Passage<Real> passageOf(const Particle<Real>& p) const { return {p.u, Real(time_), span()}; }
    LARMOR_INLINE Real span() const { return powerOfTwo(pace_.span + stintBits); }

    /// Stores a particle that is alive. `p` is in the launch's unit of length.
    LARMOR_INLINE void end(const PushArguments<Real>& push, Count id, const Particle<Real>& p) const {
        push.arrays.store(id, push.scaledUp(p));
        Pace pace = pace_;
        pace.looks = isDone(push) && push.own.end == push.own.horizon ? 0 : larger(unsigned(pace.looks), 1U);
        push.arrays.pace[id] = pace;
        if (pace.looks != 0) push.arrays.lossTime[id] = double(push.firstStep) + time_;
        if (!isDone(push)) addAtomically(push.counters->unfinished, 1);
    }

    /// With a set dt: a part of a step up to the next whole one, or else all the whole ones that are left.
    LARMOR_INLINE Stint keepInStep(const PushArguments<Real>& push) {
        const int whole = int(smaller(push.own.end - time_, double(longestStint)));
        if (floor(time_) == time_ && whole > 0) return take(push, whole, 1, time_ + whole);
        const double next = smaller(floor(time_) + 1, push.own.end);
        return take(push, 1, Real(next - time_), next);
    }

    LARMOR_INLINE Stint choose(const PushArguments<Real>& push, const Outlook<Real>& field,
                               const WallOutlook<Real>& walls) {
        if (field.singular > 0 || int(pace_.looks) >= push.own.mostLooks) return {Stint::hopeless};
        const Real tried = span();
        Real reach = smaller(tried, reciprocal(field.reach));
        // The field may be undefined at this very point, and no farther.
        if (field.impulse + field.gyration != field.impulse + field.gyration) reach = smaller(reach, Real(0x1p-20));
        const int spanLevel = levelOf(tried);
        if (2 * reach < tried && spanLevel > finestLevel) {
            // Bounds over so long a span are too loose to choose a step by.
            pace_.span = ((levelOf(reach) + spanLevel) >> 1) - stintBits;
            return take(push, 0, 0, time_);
        }
        const Real step = smoothStep(
            field.gyration, larger(larger(field.change, walls.change), reciprocal(Real(push.own.longestStep))));

        Real toEdge = Real(1) / field.edge, longest = smaller(step, reciprocal(field.nearEdge));
        const Real crawl = smaller(step, Real(1)) / 256;
        if (pace_.looks > 256 && 2 * crawl * field.evidentEdge < 1) {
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
        pace_.span = smaller(nextSpan, levelOf(step) + stintBits) - stintBits;

        bool endsThere = toEdge <= reach;
        if (walls.clearTime < time) {
            const Real single = smaller(longest, walls.untilBounce + crawl / 4);
            endsThere = endsThere && single >= time;
            time = smaller(time, larger(walls.clearTime, single));
        }
        const double left = push.own.horizon - time_;
        const bool arrives = left <= double(time);
        if (arrives) time = Real(left);
        const Real steps = time / longest;
        if (steps > longestStint) {
            // At this rate it could not pass one dt in the looks that it has.
            if (pace_.looks > 1024 && longest * longestStint * Real(push.own.mostLooks) < 1) return {Stint::hopeless};
            return take(push, longestStint, longest, time_ + longestStint * double(longest));
        }
        if (!arrives && !endsThere && steps >= 1)
            return take(push, int(steps), longest, time_ + int(steps) * double(longest));
        const int count = larger(int(ceil(steps * Real(1 - 1e-5))), 1);
        return take(push, count, time / Real(count), arrives ? push.own.horizon : time_ + double(time));
    }

private:
    static constexpr int finestLevel = -56;

    LARMOR_INLINE static Real powerOfTwo(int level) { return Real(floatOfBits(unsigned(level + 127) << 23)); }

    /// Of the greatest power of two that is not above `time`.
    LARMOR_INLINE static int levelOf(Real time) { return larger(int(bitsOf(float(time)) >> 23) - 127, finestLevel); }

    /// Steps that change with the phase of a periodic motion give it a false drift. So a particle holds on to the
    /// shortest that it has needed, unless that is far too short. The arguments are one over the step that they allow.
    LARMOR_INLINE Real smoothStep(Real gyration, Real change) {
        int level = levelOf(reciprocal(larger(gyration, change)));
        const int mostWaste = gyration >= change ? 10 : 3;  // a mirror ratio may be a thousand
        if (pace_.holdsStep != 0) level = smaller(level, larger(int(pace_.step), level - mostWaste));
        pace_.step = level;
        pace_.holdsStep = 1;
        return powerOfTwo(level);
    }

    LARMOR_INLINE Stint take(const PushArguments<Real>& push, int steps, Real share, double end) {
        constexpr int stepsInALook = 8;
        end = smaller(end, push.own.horizon);
        // Each time that the run has doubled in length, it lets go, in case it has left the strong field for good.
        if ((bitsOf(push.own.sinceEpoch + end) ^ bitsOf(push.own.sinceEpoch + time_)) >> 52 != 0) pace_.holdsStep = 0;
        pace_.looks = floor(end) > floor(time_) ? 1 : pace_.looks + 1;
        time_ = end;
        work_ += steps + stepsInALook;
        return {steps, {true, end, double(share)}};
    }

    double time_ = 0;
    Pace pace_{};
    int work_ = 0;
};

}  // namespace larmor
