#pragma once

#include "cuda/shears.cuh"
#include "cuda/thread_lanes.cuh"
#include "cuda/thread_observer.cuh"
#include "kernel/motion/step_loop.h"
#include "kernel/processes/process.h"
#include "kernel/walls/careful_leg.h"

// The body of the push kernel. NVRTC compiles it with a `Scene` that was generated for it, which names the types of
// the Motion, the Processes and the Program, and says whether legs are `watched`.
namespace larmor {

template <class Scene, bool Watched, bool HasWalls, class Real, class Legs, class Observer>
__device__ __forceinline__ Lane<Real> fly(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                          const Legs& legs, const Observer observer, const Particle<Real>& p, Count id,
                                          int step) {
    const typename Scene::Motion motion{arguments.constants.inverseC2};
    const Lane<Real> lane{.p = arguments.scaledDown(p), .inverseGamma = motion.inverseGammaOf(p.u), .lastU = p.u};
    ThreadLanes<Real, typename Scene::Program, Watched, HasWalls> lanes(arguments, program, lane, id, step);
    return observed(arguments, observer, id, [&](auto& own) {
        takeSteps(lanes, motion, legs,
                  typename Scene::Processes{{Real(arguments.dt / 2), arguments.constants.inverseC2}}, own);
        return lanes.lane();
    });
}

/// Takes a particle from `step` to the end of the launch, or to its loss. Returns whether it is alive.
template <class Scene, class Real, class Walls, class Observer>
__device__ __forceinline__ bool flyWatched(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                           const Walls& walls, const Observer observer, Count id, int step) {
    using Careful = CarefulLeg<Real, typename Scene::Program, Walls, Observer>;
    const WatchedLegs<Real, Walls, Careful> legs{
        arguments.constants.drift,
        walls,
        {arguments, program, walls, observer, Scene::pusher, Scene::Program::timedCount}};
    const Lane<Real> end =
        fly<Scene, true, Walls::present>(arguments, program, legs, observer, arguments.arrays.load(id), id, step);
    if (end.phase == Lane<Real>::gone) return false;
    arguments.arrays.store(id, arguments.scaledUp(end.p));
    return true;
}

template <class Scene, class Real>
__device__ __noinline__ bool flyAgain(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                      Count id) {
    return flyWatched<Scene>(arguments, program, NoWalls(), NoObserver(), id, 0);
}

template <class Scene, class Real, class Survived>
__device__ __forceinline__ void flyFreely(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                          Count id, const Survived& survived) {
    Particle<Real> p = arguments.arrays.load(id);
    // A lost particle steps on, unsaved. Skipping it would make every load wait for the status.
    const bool alive = arguments.arrays.status[id] == Status::Alive;
    if (Scene::Program::constant && !Scene::Motion::relativistic && arguments.shears.steps > 0) {
        advanceByShears(p, arguments);
    } else {
        p = arguments.scaledUp(fly<Scene, false, false>(arguments, program, FreeLegs<Real>{arguments.constants.drift},
                                                        NoObserver(), p, id, 0)
                                   .p);
    }
    if (isFinite(p) & alive) {
        arguments.arrays.store(id, p);
        survived(id, p);
    } else if (alive && flyAgain<Scene>(arguments, program, id)) {
        survived(id, arguments.arrays.load(id));
    }
}

/// Calls `survived(id, p)` for each particle that has taken steps, and is alive at the end.
template <class Scene, class Real, class Walls, class Observer, class Survived>
__device__ __forceinline__ void pushParticles(const PushArguments<Real>& arguments,
                                              const typename Scene::Program& program, const Walls& walls,
                                              const Observer observer, const Survived& survived) {
    const ActiveList active = arguments.active;
    const Count count = active.count != nullptr ? *active.count : arguments.range.count;
    const Count stride = Count(gridDim.x) * blockDim.x;
    for (Count i = Count(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride) {
        const Count id = arguments.range.first + (active.count != nullptr ? active.offsets[i] : i);
        if constexpr (Scene::watched) {
            const int step = arguments.join(id);
            if (step >= 0 && step < arguments.steps && flyWatched<Scene>(arguments, program, walls, observer, id, step))
                survived(id, arguments.arrays.load(id));
        } else {
            flyFreely<Scene>(arguments, program, id, survived);
        }
    }
}

}  // namespace larmor
