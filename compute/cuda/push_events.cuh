#pragma once

#include "cuda/each_particle.cuh"
#include "kernel/motion/events.h"

// The body of the push kernel for scenes with walls or late starts. NVRTC compiles it with the `Field` and the `Walls`
// that were generated from the scene.
namespace larmor {

template <class Real>
struct LegResult {
    Particle<Real> state;
    bool alive;
};

/// Kept out of line, and given its particle by value, so that the step loop stays in registers.
template <Pusher Scheme, class Real, class Field, class Walls>
__device__ __noinline__ LegResult<Real> takeLegWithCare(const PushArguments<Real>& arguments, const Field& field,
                                                        const EventArguments& eventArguments, const Walls& walls,
                                                        Count id, int step, Leg<Real> leg, Particle<Real> p,
                                                        Vec3<Real> lastU) {
    const Events<Real, Walls> events{
        arguments,
        eventArguments,
        {walls.each, Walls::count, arguments.constants.drift, arguments.constants.inverseC2, Scheme}};
    const bool alive = events.takeLeg(id, step, leg, p, lastU, field, Field::timedCount);
    return {p, alive};
}

/// Always fused, so that a leg gives the same bits whichever loop takes it.
template <class Real>
__device__ __forceinline__ Vec3<Real> moved(const Vec3<Real>& x, Real factor, const Vec3<Real>& u) {
    return {fma(factor, u.x, x.x), fma(factor, u.y, x.y), fma(factor, u.z, x.z)};
}

/// `slack`, less at least the length of a move. Not above 0 if the move is not finite.
template <class Real>
__device__ __forceinline__ Real slackAfter(Real slack, Real factor, const Vec3<Real>& u) {
    return fma(-fabs(factor), fabs(u.x) + fabs(u.y) + fabs(u.z), slack);
}

/// A particle looks at the walls now and then. Between looks it only counts its path against the room that it found.
template <bool Relativistic, Pusher Scheme, class Real, class Field, class Walls>
__device__ __forceinline__ void pushWithEvents(const PushArguments<Real>& arguments, const Field& field,
                                               const EventArguments& eventArguments, const Walls& walls) {
    // A warp's looks cost no more than one thread's, if they come together.
    constexpr int stepsBetweenLooks = Field::stepCost < 100 ? 64 : 16;
    const Mover<Real, Relativistic, Field::electric, Scheme> mover{arguments.constants};
    const Events<Real> events{arguments, eventArguments, {}};
    forEachParticle(arguments, [&](Count id) {
        int step = events.join(id);
        if (step < 0 || step == arguments.steps) return;
        Particle<Real> p = arguments.arrays.load(id);
        p.x = arguments.constants.inverseLengthScale * p.x;
        Vec3<Real> lastU = p.u;
        Real inverseGamma = mover.inverseGammaOf(p);
        typename Field::Memory memory;
        Leg<Real> leg{0, 0.5};
        Real slack = 0;  // left after the coming leg
        int nextLook = step;
        while (true) {
            const Real factor = (leg.to - leg.from) * arguments.constants.drift * inverseGamma;
            bool clear = slack > 0;
            if (!clear || step == nextLook) {
                const Real room = walls.room(p.x);
                slack = slackAfter(room / 2, factor, p.u);  // half, since rounding may double a move
                clear = isClear(room, factor * p.u) && (step < arguments.steps || isFinite(p));
                if (step == nextLook) nextLook = smaller(step + stepsBetweenLooks, arguments.steps);
            }
            if (clear) {
                p.x = moved(p.x, factor, p.u);
            } else {
                const LegResult<Real> result =
                    takeLegWithCare<Scheme>(arguments, field, eventArguments, walls, id, step, leg, p, lastU);
                if (!result.alive) return;
                p = result.state;
                slack = 0;
            }
            if (step == arguments.steps) return events.store(id, p);
#pragma unroll 2
            while (true) {
                lastU = p.u;
                inverseGamma =
                    mover.kick(p, field.at(p.x, arguments.timeTable + step * Field::timedCount, memory), inverseGamma);
                const Real whole = arguments.constants.drift * inverseGamma;
                slack = slackAfter(slack, whole, p.u);
                // The warp leaves together, or one thread would wait here for the others' next look.
                if (__any_sync(__activemask(), (++step == nextLook) | !(slack > 0))) break;
                p.x = moved(p.x, whole, p.u);
            }
            leg = {-0.5, Real(step < arguments.steps ? 0.5 : 0)};
        }
    });
}

}  // namespace larmor
