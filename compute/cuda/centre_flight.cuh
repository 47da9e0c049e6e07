#pragma once

#include "cuda/own_flight.cuh"
#include "kernel/centres/centre.h"

// Guiding centres, through one pass of a launch.
namespace larmor {

/// Returns whether the observer has stopped the centre.
template <class World, class Traveller, class Real, class Program, class Shape>
__device__ __forceinline__ bool observe(const World& world, const Traveller& centre,
                                        ThreadObserver<Real, Program, Shape>& own) {
    if constexpr (!seesSteps(Shape())) return false;
    const Particle<Real> p = centre.at(world, Real(0.5));
    const Whereabouts at = centre.whereabouts();
    return own.observer.seeStep(world.push, at, p, own.observer.outputsFor(world.push, at, p, 0), own.runs);
}

template <class World, class Traveller>
__device__ __forceinline__ bool observe(const World& /*world*/, const Traveller& /*centre*/, NoObserver /*none*/) {
    return false;
}

/// Returns false if the centre has left the pass, and is stored.
template <class Scene, class World, class Traveller, class OwnObserver>
__device__ __forceinline__ bool stepCentre(const World& world, Traveller& centre, OwnObserver& observer) {
    using Real = typename World::Real;
    using Processes = typename Scene::Processes;
    const PushArguments<Real>& push = world.push;
    const auto glance =
        world.glance.at(centre.place(), push.outlookTable, centre.passage(world, Processes::mayBePresent));
    if (!centre.plan(world, named<Glance<Real>>(glance))) return false;
    typename World::Field field;
    // Copies of a long program would be slow to compile, and would not fit in the cache of instructions.
    constexpr int copies = Scene::Program::stepCost < 300 ? Traveller::stages : 1;
#pragma unroll copies
    for (int stage = 1; stage < Traveller::stages; ++stage) {
        const auto [place, time] = centre.aim(stage);
        field = World::Field::of(world.program.at(place, push.timeTable, {.delay = time}));
        centre.take(field, world.inverseC2());
    }
    const auto verdict = centre.judge(world, field, Processes::mayBePresent, [&](Vec3<Real>& u, Real time, Dice dice) {
        constexpr int first = sizeof(Glance<Real>) / sizeof(Real);
        Processes::act(u, glance, first, {time / 2, push.constants.inverseC2, dice, false});
        Processes::act(u, glance, first, {time / 2, push.constants.inverseC2, dice, true});
    });
    if (verdict != Traveller::Verdict::Accepted) return verdict == Traveller::Verdict::Rejected;
    return !observe(world, centre, observer) && centre.commit(world);
}

template <class Scene, class Real, class GlanceProgram, class Walls, class Observer>
__device__ __forceinline__ void pushCentres(const PushArguments<Real>& push, const typename Scene::Program& program,
                                            const GlanceProgram& glance, const Walls& walls, const Observer observer) {
    const CentreWorld<Real, Scene::electric, typename Scene::Program, GlanceProgram, Walls, Observer> world{
        push,
        program,
        glance,
        walls,
        observer,
        Scene::wallsMeetCentres,
        Scene::centresTurn,
        Scene::centresKeepMomentum};
    countSteps<Scene>(push, [&](Count id) {
        Centre<Real, Scene::electric> centre;
        if (!centre.begin(world, id)) return 0;
        observed(push, observer, id, [&](auto& own) {
            for (;;) {
                if (centre.needsField()) centre.arrive(world, world.fieldAt(centre.place(), centre.time()));
                if (!centre.goesOn(push)) return centre.end(world);
                if (!stepCentre<Scene>(world, centre, own)) return;
            }
        });
        return centre.stepsTaken();
    });
}

}  // namespace larmor
