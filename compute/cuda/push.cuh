#pragma once

#include "cuda/each_particle.cuh"

// The body of the push kernel. NVRTC compiles it with the `Field` that was generated from the scene's formulas.
namespace larmor {

/// Takes `steps` steps in registers, from step `first` of the launch.
template <bool Relativistic, Pusher Scheme, class Real, class Field>
__device__ __forceinline__ void advance(Particle<Real>& p, const PushArguments<Real>& arguments, const Field& field,
                                        int first, int steps) {
    const Mover<Real, Relativistic, Field::electric, Scheme> mover{arguments.constants};
    const Real inverseGamma = mover.inverseGammaOf(p);
    const Real* timed = arguments.timeTable + first * Field::timedCount;
    mover.begin(p, inverseGamma);
    // Unrolling hides the loop's own three instructions, which matter only beside a short step.
    constexpr int copies = Field::stepCost < 40 ? 16 : Field::stepCost < 100 ? 4 : 1;
    typename Field::Memory memory;
    const auto step = [&](Real driftShare) {
        if constexpr (Field::constant && !Relativistic) {
            mover.step(p, arguments.constantKick, driftShare);
        } else {
            mover.step(p, field.at(p.x, timed, memory), inverseGamma, driftShare);
            timed += Field::timedCount;
        }
    };
    int left = steps - 1;
    for (; copies > 1 && left >= copies; left -= copies) {
#pragma unroll
        for (int i = 0; i < copies; ++i) step(1);
    }
#pragma unroll 1
    for (; left > 0; --left) step(1);
    step(0.5);
    mover.end(p);
}

template <class Real>
__device__ __forceinline__ void advanceByShears(Particle<Real>& p, const PushArguments<Real>& arguments) {
    const Shears<Real>& shears = arguments.shears;
    Gyration<Real> gyration = shears.enter(p.u);
    constexpr int copies = 32;
    int left = shears.steps;
#pragma unroll 1
    for (; left >= copies; left -= copies) {
#pragma unroll
        for (int i = 0; i < copies; ++i) shears.step(gyration);
    }
#pragma unroll 4
    for (; left > 0; --left) shears.step(gyration);
    shears.leave(gyration, Real(arguments.dt), p);
}

/// Starts a failed particle again and takes one step at a time, to find its last finite state.
template <bool Relativistic, Pusher Scheme, class Real, class Field>
__device__ __noinline__ void replay(Count id, const PushArguments<Real>& arguments, const Field& field) {
    Particle<Real> p = arguments.arrays.load(id);
    for (int step = 0; step < arguments.steps; ++step) {
        Particle<Real> next = p;
        advance<Relativistic, Scheme>(next, arguments, field, step, 1);
        if (!isFinite(next)) {
            const Mover<Real, Relativistic, Field::electric, Scheme> mover{arguments.constants};
            arguments.markFailed(id, step, field.isOffMap(mover.middleOfStep(p), arguments.timeTable));
            break;
        }
        p = next;
    }
    arguments.arrays.store(id, p);
}

/// As `advance` for a whole launch, but stops before a step whose middle lies off a map. Returns the steps taken. Maps
/// lose too many particles to replay them.
template <bool Relativistic, Pusher Scheme, class Real, class Field>
__device__ __forceinline__ int advanceOnMap(Particle<Real>& p, const PushArguments<Real>& arguments,
                                            const Field& field) {
    const Mover<Real, Relativistic, Field::electric, Scheme> mover{arguments.constants};
    const Real inverseGamma = mover.inverseGammaOf(p);
    typename Field::Memory memory;
    mover.begin(p, inverseGamma);
    int step = 0;
    while (step < arguments.steps) {
        const ScaledField<Real> here = field.at(p.x, arguments.timeTable + step * Field::timedCount, memory);
        if (memory.offMap) {
            p.x = p.x - (Real(0.5) * arguments.constants.drift * mover.inverseGammaOf(p)) * p.u;
            break;
        }
        mover.step(p, here, inverseGamma, ++step < arguments.steps ? 1 : 0.5);
    }
    mover.end(p);
    return step;
}

/// Calls `survived(id, p)` for each particle that is still alive at the end.
template <bool Relativistic, Pusher Scheme, class Real, class Field, class Survived>
__device__ __forceinline__ void pushParticles(const PushArguments<Real>& arguments, const Field& field,
                                              const Survived& survived) {
    forEachParticle(arguments, [&](Count id) {
        Particle<Real> p = arguments.arrays.load(id);
        // A lost particle steps on, unsaved. Skipping it would make every load wait for the status.
        const bool alive = arguments.arrays.status[id] == Status::Alive;
        if constexpr (Field::hasEdge) {
            if (!alive) return;
            const int taken = advanceOnMap<Relativistic, Scheme>(p, arguments, field);
            if (taken < arguments.steps && isFinite(p)) {
                arguments.markFailed(id, taken, true);
                if (taken > 0) arguments.arrays.store(id, p);
                return;
            }
        } else if (Field::constant && !Relativistic && arguments.shears.steps > 0) {
            advanceByShears(p, arguments);
        } else {
            advance<Relativistic, Scheme>(p, arguments, field, 0, arguments.steps);
        }
        if (isFinite(p) & alive) {
            arguments.arrays.store(id, p);
            survived(id, p);
        } else if (alive) {
            replay<Relativistic, Scheme>(id, arguments, field);
            if (arguments.arrays.status[id] == Status::Alive) survived(id, arguments.arrays.load(id));
        }
    });
}

}  // namespace larmor
