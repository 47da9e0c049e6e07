#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/boris.h"
#include "kernel/motion/lane.h"

// A process changes a particle's velocity, besides the Lorentz force. It is a struct, templated on `Real`. Its members
// are its inputs, as the program gives them at mid-step, and it has one function:
//
//     LARMOR_INLINE void act(Vec3<Real>& u, const ProcessStep<Real>& step) const;
namespace larmor {

template <class Real>
struct ProcessStep {
    Real dt;  ///< the time to act for, which is negative in a run that goes backward
    Real inverseC2;
};

/// The program's outputs before the first process's inputs.
[[maybe_unused]] constexpr int fieldOutputs = sizeof(ScaledField<float>) / sizeof(float);

/// The processes of a kernel that was compiled for its scene.
template <class Real, class... Processes>
struct CompiledProcesses {
    static constexpr bool mayBePresent = sizeof...(Processes) > 0;

    ProcessStep<Real> halfStep;

    LARMOR_INLINE static constexpr bool arePresent() { return mayBePresent; }

    template <class Lanes>
    LARMOR_INLINE void actForHalfAStep(Lanes& lanes) const {
        lanes.each([&](Lane<Real>& lane) {
            int first = fieldOutputs;
            ((named<Processes>(lanes.outputs(), first).act(lane.p.u, {lane.share * halfStep.dt, halfStep.inverseC2}),
              first += int(sizeof(Processes) / sizeof(Real))),
             ...);
        });
    }
};

}  // namespace larmor
