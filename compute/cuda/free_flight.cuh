#pragma once

#include "cuda/shears.cuh"
#include "cuda/thread_lanes.cuh"
#include "kernel/motion/step_loop.h"
#include "kernel/processes/process.h"

// One particle through a launch in which nothing can befall it, but to fail or to leave a map. A kernel's `Scene` was
// generated for it, and names the types of its Motion and its Program.
namespace larmor {

/// Takes the steps up to `last`, or those before the particle would leave a map. Returns where it stopped. `p` is in
/// the launch's unit of length.
template <class Scene, class Real>
__device__ __forceinline__ int stepFreely(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                          Particle<Real>& p, const Whereabouts& from, int last) {
    const typename Scene::Motion motion{arguments.constants.inverseC2};
    ThreadLanes<Real, Scene, Run::Free> lanes(arguments, program, {.p = p, .inverseGamma = motion.inverseGammaOf(p.u)},
                                              from, last);
    takeSteps(lanes, motion, FreeLegs<Real>{arguments.constants.drift}, CompiledProcesses<Real>{}, NoObserver());
    const Lane<Real>& lane = lanes.lane();
    p = lane.p;
    // On a map every leg goes onward, since none knows that it is the last.
    if (Scene::Program::hasEdge) p.x = moved(p.x, -lane.share * arguments.constants.drift * lane.inverseGamma, p.u);
    return lanes.step();
}

/// Ends the life of a particle as it is stored.
template <class Real>
__device__ __noinline__ void endFlight(const PushArguments<Real>& arguments, Count id, Status fate, double time,
                                       int stepsTaken) {
    if (fate == Status::OffMap) arguments.logHit(id, -1, arguments.scaledDown(arguments.arrays.load(id)), time);
    addToCounter(arguments.counters->losses.stepsTaken, stepsTaken);
    arguments.retire(id, fate, time);
}

/// Calls `survived(id, p)` if the particle is alive at the end. One that fails starts again and takes a step at a time,
/// to find its last finite state. That shares the code of the first try, since a second copy is slow to compile.
template <class Scene, class Real, class Survived>
__device__ __forceinline__ void flyFreely(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                          Count id, const Survived& survived) {
    constexpr int allSteps = -1;
    int step = allSteps;
    if constexpr (Scene::Program::constant && !Scene::Motion::relativistic) {
        if (arguments.shears.steps > 0) {
            Particle<Real> p = arguments.arrays.load(id);
            const bool alive = arguments.arrays.status[id] == Status::Alive;
            advanceByShears(p, arguments);
            if (isFinite(p) & alive) {
                arguments.arrays.store(id, p);
                return survived(id, p);
            }
            step = 0;
        }
    }
    LARMOR_NO_UNROLL
    for (;; ++step) {
        Particle<Real> p = arguments.scaledDown(arguments.arrays.load(id));
        // A lost particle steps on, unsaved, except on a map. Skipping it would make every load wait for the status.
        const bool alive = arguments.arrays.status[id] == Status::Alive;
        if (Scene::Program::hasEdge && !alive) return;
        const int last = step == allSteps ? arguments.steps : step + 1;
        const int reached = stepFreely<Scene>(arguments, program, p, {id, larger(step, 0)}, last);
        p = arguments.scaledUp(p);
        if (!alive) return;
        if (isFinite(p)) {
            arguments.arrays.store(id, p);
            if (Scene::Program::hasEdge && reached < last)
                return endFlight(arguments, id, Status::OffMap, reached, reached);
            if (last == arguments.steps) return survived(id, p);
        } else if (step != allSteps) {
            return endFlight(arguments, id, Status::NotFinite, step, step);
        }
    }
}

template <class Scene, class Real, class Survived>
__device__ __forceinline__ void pushFreely(const PushArguments<Real>& arguments, const typename Scene::Program& program,
                                           const Survived& survived) {
    forEachParticle<Scene>(arguments, [&](Count id) { flyFreely<Scene>(arguments, program, id, survived); });
}

}  // namespace larmor
