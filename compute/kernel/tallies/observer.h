#pragma once

#include "kernel/motion/lane.h"
#include "kernel/motion/launch.h"
#include "kernel/motion/tempo.h"
#include "kernel/tallies/tally.h"

// The stage that sees a particle in the middle of each step, and at each wall. It fills the scene's tallies, and stops
// the particles that meet `run.stop`. It changes no orbit, not even by rounding.
namespace larmor {

/// A GPU's kernel has these as constants.
struct ObserverShape {
    int tallies = 0;
    unsigned atWalls = 0;  ///< a bit for each tally that counts hits
    bool stops = false;
    int timedCount = 0;

    bool operator==(const ObserverShape&) const = default;
};

template <class Shape>
LARMOR_INLINE constexpr bool seesSteps(const Shape& shape) {
    return shape.stops || shape.atWalls != (1U << shape.tallies) - 1;
}

template <class Real>
LARMOR_OUT_OF_LINE void stopAtMidStep(const PushArguments<Real>& push, const Whereabouts at, const Particle<Real> p) {
    push.end(at.id, Status::Stopped, p, at.tempo.timeOf(at.step + 0.5), at.step + 1);
}

/// `push.observerTable` has the program's coefficients that depend on time. Its delay is in the scene's unit.
template <class Real, class Program, class Shape>
struct Observer {
    const Program* program;
    const Tally<Real>* tallies;
    Shape shape;

    LARMOR_INLINE const Real* timedAt(const PushArguments<Real>& push, int row) const {
        return push.observerTable + row * shape.timedCount;
    }

    /// For a particle `later` steps after the middle of the one that it is `at`.
    LARMOR_INLINE auto outputsFor(const PushArguments<Real>& push, const Whereabouts& at, const Particle<Real>& p,
                                  Real later) const {
        return program->at(p.x, timedAt(push, at.tempo.rowOf(at.step)),
                           Passage<Real>{p.u, at.tempo.delayOf(at.step, later) * Real(push.dt)});
    }

    /// `outputs` are the program's for `p`. There is a run for each tally, which `endRuns` must empty. Returns whether
    /// the particle has stopped: it is then stored, and its lane must fail the kick, so that the next leg drops it.
    template <class Outputs>
    LARMOR_INLINE bool seeStep(const PushArguments<Real>& push, const Whereabouts& at, const Particle<Real>& p,
                               const Outputs& outputs, TallyRun* runs) const {
        if (!isFinite(p)) return false;  // it will not take this step
        const bool stops = shape.stops && fabs(outputs[0]) > 0;
        LARMOR_UNROLL
        for (int i = 0; i < shape.tallies; ++i) {
            if ((shape.atWalls >> i & 1) != 0) continue;
            tallies[i].enter(entryOf<Real>(outputs, i), [&](int slot, Real weight) {
                runs[i].add(slot, at.tempo.share * (stops ? weight / 2 : weight),
                            flushOf(push, at.id, i, push.stepShare));
            });
        }
        if (stops) stopAtMidStep(push, at, p);
        return stops;
    }

    LARMOR_INLINE void endRuns(const PushArguments<Real>& push, Count id, TallyRun* runs) const {
        LARMOR_UNROLL
        for (int i = 0; i < shape.tallies; ++i) runs[i].end(flushOf(push, id, i, push.stepShare));
    }

    LARMOR_INLINE void seeHit(const PushArguments<Real>& push, const Whereabouts& at, int wall, const Particle<Real>& p,
                              Real later) const {
        if (shape.atWalls == 0) return;
        const auto outputs = outputsFor(push, at, p, later);
        LARMOR_UNROLL
        for (int i = 0; i < shape.tallies; ++i) {
            if ((shape.atWalls >> i & 1) != 0 && tallies[i].wall == wall)
                tallies[i].enter(entryOf<Real>(outputs, i), flushOf(push, at.id, i));
        }
    }

private:
    struct Flush {
        const Weigher& weigher;
        Count id;
        ExactSum* totals;
        double factor;

        LARMOR_INLINE void operator()(int slot, double sum) const {
            addToSlot(totals[slot], sum * factor * weigher.unrounded(id));
        }
    };

    LARMOR_INLINE Flush flushOf(const PushArguments<Real>& push, Count id, int tally, double factor = 1) const {
        return {push.weigher, id, tallies[tally].totals, factor};
    }
};

}  // namespace larmor
