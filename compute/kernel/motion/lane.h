#pragma once

#include "kernel/motion/particle.h"

namespace larmor {

/// A particle in the step loop: in a GPU thread's registers, or in one lane of a block's rows on the CPU. Every member
/// is a `Real`, so that all vectorise alike.
template <class Real>
struct Lane {
    // Where it stands. In the last two it has a leg to finish.
    static constexpr Real gone = -1;
    static constexpr Real atMidStep = 0;  ///< and ready for its kick; or else at the launch's end
    static constexpr Real justKicked = 1;
    static constexpr Real atWholeStep = 2;

    Particle<Real> p;  ///< in the launch's unit of length
    Real inverseGamma;
    Real phase = atWholeStep;
    Real slack = 0;      ///< how far it can surely go before it meets a wall
    Vec3<Real> lastU{};  ///< from before the kick, in case that fails
    Real share = 1;      ///< its step, over the launch's dt

    LARMOR_INLINE bool isPending() const { return phase > atMidStep; }

    /// Of the pending leg, in steps from the whole step that it passes.
    LARMOR_INLINE Real legStart() const { return phase == justKicked ? Real(-0.5) : Real(0); }
};

}  // namespace larmor
