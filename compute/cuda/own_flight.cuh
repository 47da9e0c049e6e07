#pragma once

#include "cuda/free_flight.cuh"
#include "cuda/watched_flight.cuh"
#include "kernel/motion/own_steps.h"

// Particles that keep their own times, through one pass of a launch.
namespace larmor {

/// In place of an outlook's program, where dt is set.
struct SetSteps {};

template <class Scene, class Real, class Walls>
__device__ __forceinline__ Stint nextStint(const PushArguments<Real>& arguments, const SetSteps& /*none*/,
                                           const Walls& /*walls*/, const Particle<Real>& /*p*/, Voyage<Real>& voyage) {
    return voyage.keepInStep(arguments);
}

template <class Scene, class Real, class Program, class Walls>
__device__ __forceinline__ Stint nextStint(const PushArguments<Real>& arguments, const Program& outlook,
                                           const Walls& walls, const Particle<Real>& p, Voyage<Real>& voyage) {
    if (const Stint leased = voyage.goOnAsBefore(arguments); leased.steps != 0) return leased;
    const auto field = named<Outlook<Real>>(outlook.at(p.x, arguments.outlookTable, voyage.passageOf(p)));
    return voyage.choose(arguments, field, lookAtWalls < Walls::present && Scene::Motion::changesEnergy,
                         Scene::bounces > (arguments, walls, p, field.impulse, voyage.span()));
}

/// Adds up the steps that `fly(id)` returns. One add to device memory for each warp would take longer than a frame.
template <class Scene, class Real, class Fly>
__device__ __forceinline__ void countSteps(const PushArguments<Real>& arguments, const Fly& fly) {
    __shared__ unsigned total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    unsigned own = 0;
    forEachParticle<Scene>(arguments, [&](Count id) {
        own += fly(id);
        if (own < 1U << 21) return;  // so that the total cannot overflow
        addAtomically(arguments.counters->losses.stepsTaken, own);
        own = 0;
    });
    atomicAdd(&total, own);
    __syncthreads();
    if (threadIdx.x == 0) addAtomically(arguments.counters->losses.stepsTaken, total);
}

template <class Real>
__device__ __noinline__ void giveUp(const PushArguments<Real>& arguments, Count id, const Particle<Real> p,
                                    double time) {
    arguments.arrays.store(id, arguments.scaledUp(p));
    arguments.retire(id, Status::TooManySteps, time);
}

template <class Scene, class Real, class Sight, class Walls, class Observer>
__device__ __forceinline__ void pushOwnWatched(const PushArguments<Real>& arguments,
                                               const typename Scene::Program& program, const Sight& outlook,
                                               const Walls& walls, const Observer observer) {
    countSteps<Scene>(arguments, [&](Count id) {
        unsigned taken = 0;
        Voyage<Real> voyage;
        if (!voyage.begin(arguments, id)) return taken;
        Particle<Real> p = arguments.scaledDown(arguments.arrays.load(id));
        observed(arguments, observer, id, [&](auto& own) {
            while (voyage.goesOn(arguments)) {
                const auto [steps, tempo] = nextStint<Scene>(arguments, outlook, walls, p, voyage);
                if (steps == Stint::hopeless) return giveUp(arguments, id, p, voyage.time());
                if (steps == 0) continue;
                taken += steps;
                if (!stepWatched<Scene>(arguments, program, walls, observer, own, p,
                                        {id, -steps, {true, tempo.origin, tempo.share}}, 0))
                    return;
            }
            voyage.end(arguments, id, p);
        });
        return taken;
    });
}

/// Returns the steps taken. As in flyFreely, a particle that fails starts again, and stores each step.
template <class Scene, class Real, class Sight, class Survived>
__device__ __forceinline__ unsigned flyOwnFreely(const PushArguments<Real>& arguments,
                                                 const typename Scene::Program& program, const Sight& outlook, Count id,
                                                 const Survived& survived) {
    LARMOR_NO_UNROLL
    for (bool singly = false;; singly = true) {
        unsigned taken = 0;
        Particle<Real> p = arguments.scaledDown(arguments.arrays.load(id));
        Voyage<Real> voyage;
        if (!voyage.begin(arguments, id)) return taken;
        bool finite = true;
        while (finite && voyage.goesOn(arguments)) {
            const Stint stint = nextStint<Scene>(arguments, outlook, NoWalls(), p, voyage);
            if (stint.steps == Stint::hopeless) return giveUp(arguments, id, p, voyage.time()), taken;
            const Tempo tempo{true, stint.tempo.origin, stint.tempo.share};
            taken += stint.steps;
            LARMOR_NO_UNROLL
            for (int step = -stint.steps; finite && step < 0;) {
                const int last = singly ? step + 1 : 0;
                const int reached = stepFreely<Scene>(arguments, program, p, {id, step, tempo}, last);
                finite = isFinite(p);
                const bool offMap = Scene::Program::hasEdge && finite && reached < last;
                if (offMap || (singly && finite)) arguments.arrays.store(id, arguments.scaledUp(p));
                if (offMap || (singly && !finite)) {
                    step = offMap ? reached : step;
                    endFlight(arguments, id, offMap ? Status::OffMap : Status::NotFinite, tempo.timeOf(step), step);
                    return taken;
                }
                step = last;
            }
        }
        if (!finite) continue;
        voyage.end(arguments, id, p);
        if (voyage.isDone(arguments)) survived(id, arguments.scaledUp(p));
        return taken;
    }
}

/// Calls `survived(id, p)` for each particle that reaches the launch's end.
template <class Scene, class Real, class Sight, class Survived>
__device__ __forceinline__ void pushOwnFreely(const PushArguments<Real>& arguments,
                                              const typename Scene::Program& program, const Sight& outlook,
                                              const Survived& survived) {
    countSteps<Scene>(arguments, [&](Count id) {
        if constexpr (Scene::paints && Scene::choosesSteps && !Scene::Program::hasEdge) {
            // It steps whatever its status, or the loads would wait for that.
            Particle<Real> p = arguments.scaledDown(arguments.arrays.load(id));
            const bool alive = arguments.arrays.status[id] == Status::Alive;
            const auto [steps, tempo] = Voyage<Real>::wholeLaunch(arguments, arguments.arrays.pace[id]);
            stepFreely<Scene>(arguments, program, p, {id, -steps, tempo}, 0);
            p = arguments.scaledUp(p);
            if (alive & (steps > 0) & isFinite(p)) {
                arguments.arrays.store(id, p);
                survived(id, p);
                return unsigned(steps);
            }
        }
        return flyOwnFreely<Scene>(arguments, program, outlook, id, survived);
    });
}

}  // namespace larmor
