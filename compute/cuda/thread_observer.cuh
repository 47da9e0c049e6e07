#pragma once

#include "kernel/motion/boris.h"
#include "kernel/motion/step_loop.h"
#include "kernel/tallies/observer.h"

namespace larmor {

/// The step loop's observer, on the GPU. It serves one particle for one launch.
template <class Real, class Program, class Shape>
struct ThreadObserver {
    const PushArguments<Real>& push;
    Observer<Real, Program, Shape> observer;
    Count id;
    TallyRun runs[Shape::tallies + 1];

    template <class Lanes, class Motion>
    __device__ __forceinline__ void see(Lanes& lanes, const Motion& motion) {
        if constexpr (seesSteps(Shape())) {
            lanes.each([&](Lane<Real>& lane) {
                const Particle<Real> p =
                    motion.atMidStep(lane, named<ScaledField<Real>>(lanes.outputs()), push.constants.drift);
                const Whereabouts at = lanes.whereabouts();
                if (observer.seeStep(push, at, p, observer.outputsFor(push, at, p, 0), runs))
                    lane.p.u.x = Real(nanf(""));
            });
        }
    }
};

/// Calls `fly` with the observer of one particle.
template <class Real, class Program, class Shape, class Fly>
__device__ __forceinline__ void observed(const PushArguments<Real>& push,
                                         const Observer<Real, Program, Shape>& observer, Count id, const Fly& fly) {
    ThreadObserver<Real, Program, Shape> own{push, observer, id};
    fly(own);
    observer.endRuns(push, id, own.runs);
}

template <class Real, class Fly>
__device__ __forceinline__ void observed(const PushArguments<Real>& /*push*/, NoObserver none, Count /*id*/,
                                         const Fly& fly) {
    fly(none);
}

}  // namespace larmor
