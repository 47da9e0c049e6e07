#pragma once

#include "kernel/processes/process.h"

namespace larmor {

/// du/dt = −rate · u.
template <class Real>
struct LinearDrag {
    Real rate;

    LARMOR_INLINE void act(Vec3<Real>& u, const ProcessStep<Real>& step) const { u = Real(exp(-rate * step.dt)) * u; }
};

}  // namespace larmor
