#pragma once

#include "cuda/thread_lanes.cuh"
#include "cuda/thread_observer.cuh"
#include "kernel/motion/step_loop.h"
#include "kernel/processes/process.h"
#include "kernel/walls/careful_leg.h"

// One particle through a launch with walls, late births, processes or an observer. A kernel's `Scene` was generated
// for it, and names the types of its Motion, its Processes and its Program.
namespace larmor {

/// Takes the steps up to `last`. Returns false if the particle has ended, and is stored. `p` is in the launch's unit of
/// length.
template <class Scene, class Real, class Walls, class Observer, class OwnObserver>
__device__ __forceinline__ bool stepWatched(const PushArguments<Real>& arguments,
                                            const typename Scene::Program& program, const Walls& walls,
                                            const Observer observer, OwnObserver& own, Particle<Real>& p,
                                            const Whereabouts& from, int last) {
    using Program = typename Scene::Program;
    const typename Scene::Motion motion{arguments.constants.inverseC2};
    const WatchedLegs<Real, Walls, CarefulLeg<Real, Program, Walls, Observer>> legs{
        arguments.constants.drift, walls, {arguments, program, walls, observer, Scene::pusher, Program::timedCount}};
    const typename Scene::Processes processes{
        {Real(arguments.dt / 2), arguments.constants.inverseC2, arguments.dice()}};
    ThreadLanes<Real, Scene, Walls::present ? Run::BetweenWalls : Run::Watched> lanes(
        arguments, program, {.p = p, .inverseGamma = motion.inverseGammaOf(p.u), .lastU = p.u}, from, last);
    takeSteps(lanes, motion, legs, processes, own);
    p = lanes.lane().p;
    return lanes.lane().phase != Lane<Real>::gone;
}

template <class Scene, class Real, class Walls, class Observer>
__device__ __forceinline__ void pushWatched(const PushArguments<Real>& arguments,
                                            const typename Scene::Program& program, const Walls& walls,
                                            const Observer observer) {
    forEachParticle<Scene>(arguments, [&](Count id) {
        if (arguments.arrays.status[id] != Status::Alive) return;
        Particle<Real> p = arguments.scaledDown(arguments.arrays.load(id));
        observed(arguments, observer, id, [&](auto& own) {
            if (stepWatched<Scene>(arguments, program, walls, observer, own, p, {id, 0}, arguments.steps))
                arguments.arrays.store(id, arguments.scaledUp(p));
        });
    });
}

}  // namespace larmor
