#pragma once

#include "kernel/math/portable.h"

namespace larmor {

/// When the steps of one particle fall, in units of dt from the start of a launch.
///
/// Where all particles share a clock, steps are numbered from 0, and each has its own row in a table of the
/// coefficients that depend on time. A particle's own steps count up to 0, and all use the row for the launch's start.
struct Tempo {
    bool own = false;
    double origin = 0;  ///< the time of step 0
    double share = 1;

    LARMOR_INLINE double timeOf(double step) const { return own ? origin + share * step : step; }
    LARMOR_INLINE int rowOf(int step) const { return own ? 0 : step; }

    /// From the time of that row to the moment `later` steps after the middle of `step`.
    template <class Real>
    LARMOR_INLINE Real delayOf(int step, Real later) const {
        return own ? Real(origin) + Real(share) * (Real(step) + Real(0.5) + later) : later;
    }
};

/// Which particle a lane holds, and at which of its steps.
struct Whereabouts {
    Count id;
    int step;
    Tempo tempo;
};

}  // namespace larmor
