#pragma once

#include "kernel/motion/mover.h"
#include "kernel/motion/tempo.h"

namespace larmor {

/// For a scene with no tallies and no condition to stop on.
struct NoObserver {
    template <class Push, class... Any>
    LARMOR_INLINE void seeHit(const Push& /*push*/, const Whereabouts& /*at*/, const Any&... /*all*/) const {}

    template <class... Any>
    LARMOR_INLINE void see(const Any&... /*all*/) const {}
};

/// The step loop, for a GPU thread and for a block of particles on the CPU.
///
/// A step is half a drift, the kick with the field at mid-step, and half a drift. The two half drifts between kicks are
/// taken as one straight *leg*. A leg that is surely clear is taken on the spot; any other is left pending, which ends
/// the run of steps until it has been finished.
///
/// - `lanes` hold the particles and the step number, evaluate the program, and apply a function of one Lane to each.
///   `evaluate` may put a step off. `repeat` says whether the leg after each kick may go `onward`, and returns once
///   some leg is pending.
/// - `legs` move the particles: FreeLegs or WatchedLegs.
/// - `processes` act for half a step on either side of the kick, which keeps the step of second order.
/// - `observer` sees the lanes at mid-step, and may stop some.
template <class Lanes, class Motion, class Legs, class Processes, class Observer>
LARMOR_INLINE void takeSteps(Lanes& lanes, const Motion motion, const Legs legs, const Processes& processes,
                             Observer&& observer) {
    using Real = typename Lanes::Number;
    const auto step = [&](bool onward) {
        if (!lanes.evaluate()) return false;
        observer.see(lanes, motion);
        if constexpr (Motion::changesEnergy && Processes::mayBePresent) {
            if (processes.arePresent()) {
                lanes.each([=](Lane<Real>& lane) { legs.beforeKick(lane); });
                processes.actForHalfAStep(lanes, false);
                lanes.withField(motion, [=](Lane<Real>& lane, const auto& field) { motion.kick(lane, field); });
                processes.actForHalfAStep(lanes, true);
                lanes.each([=](Lane<Real>& lane) {
                    lane.inverseGamma = motion.inverseGammaOf(lane.p.u);
                    legs.begin(lane, lane.inverseGamma, onward);
                });
                return true;
            }
        }
        lanes.withField(motion, [=](Lane<Real>& lane, const auto& field) {
            legs.beforeKick(lane);
            legs.begin(lane, motion.kick(lane, field), onward);
        });
        return true;
    };
    for (bool first = true;; first = false) {
        const auto areDue = [&] { return Legs::interrupt ? lanes.areDue() : first; };
        legs.finish(lanes, Real(areDue() ? 0.5 : 0));
        if (!areDue()) return;
        lanes.repeat(step);
    }
}

}  // namespace larmor
