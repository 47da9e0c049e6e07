#pragma once

#include "kernel/math/outputs.h"
#include "kernel/math/random.h"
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
    Dice dice;
    bool second;  ///< of the two halves of a step, which have the same dice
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
    LARMOR_INLINE void actForHalfAStep(Lanes& lanes, bool second) const {
        lanes.each([&](Lane<Real>& lane) {
            const auto at = lanes.whereabouts();
            act(lane.p.u, lanes.outputs(), fieldOutputs,
                {lane.share * halfStep.dt, halfStep.inverseC2, halfStep.dice.of(at.id, at.tempo.timeOf(at.step)),
                 second});
        });
    }

    /// Their inputs are the `outputs` from `first` on.
    template <class Outputs>
    LARMOR_INLINE static void act([[maybe_unused]] Vec3<Real>& u, [[maybe_unused]] const Outputs& outputs,
                                  [[maybe_unused]] int first, [[maybe_unused]] ProcessStep<Real> step) {
        ((named<Processes>(outputs, first).act(u, step), first += int(sizeof(Processes) / sizeof(Real)),
          ++step.dice.stage),
         ...);
    }
};

}  // namespace larmor
