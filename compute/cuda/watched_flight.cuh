#pragma once

#include "cuda/thread_lanes.cuh"
#include "cuda/thread_observer.cuh"
#include "kernel/motion/step_loop.h"
#include "kernel/processes/process.h"
#include "kernel/walls/careful_leg.h"

// One particle through a launch with walls, late births, processes or an observer. A kernel's `Scene` was generated
// for it, and names the types of its Motion, its Processes and its Program.
namespace larmor {

template <class Scene, class Real, class Walls, class Observer>
__device__ __forceinline__ void pushWatched(const PushArguments<Real>& arguments,
                                            const typename Scene::Program& program, const Walls& walls,
                                            const Observer observer) {
    using Program = typename Scene::Program;
    const typename Scene::Motion motion{arguments.constants.inverseC2};
    const WatchedLegs<Real, Walls, CarefulLeg<Real, Program, Walls, Observer>> legs{
        arguments.constants.drift, walls, {arguments, program, walls, observer, Scene::pusher, Program::timedCount}};
    const typename Scene::Processes processes{{Real(arguments.dt / 2), arguments.constants.inverseC2}};
    forEachParticle(arguments, [&](Count id) {
        const int step = arguments.join(id);
        if (step < 0 || step == arguments.steps) return;
        const Particle<Real> p = arguments.scaledDown(arguments.arrays.load(id));
        ThreadLanes<Real, Program, Walls::present ? Run::BetweenWalls : Run::Watched> lanes(
            arguments, program, {.p = p, .inverseGamma = motion.inverseGammaOf(p.u), .lastU = p.u}, id, step,
            arguments.steps);
        observed(arguments, observer, id, [&](auto& own) { takeSteps(lanes, motion, legs, processes, own); });
        if (lanes.lane().phase != Lane<Real>::gone) arguments.arrays.store(id, arguments.scaledUp(lanes.lane().p));
    });
}

}  // namespace larmor
