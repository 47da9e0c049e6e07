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
    // Unrolling hides the loop's own three instructions, which matter only beside a short step. Each copy adds
    // about 30 ms to the wait after an edit.
    constexpr int copies = Field::stepCost < 40 ? 16 : Field::stepCost < 100 ? 2 : 1;
    typename Field::Memory memory;
    const auto step = [&](Real driftShare) {
        if constexpr (Field::constant && !Relativistic) {
            mover.step(p, arguments.constantKick, driftShare);
        } else {
            mover.step(p, field.at(p.x, timed, memory), inverseGamma, driftShare);
            timed += Field::timedCount;
        }
    };
    int left = steps;
    for (; copies > 1 && left > copies; left -= copies) {
#pragma unroll
        for (int i = 0; i < copies; ++i) step(1);
    }
#pragma unroll 1
    for (; left > 0; --left) step(left > 1 ? 1 : 0.5);
    mover.end(p);
}

/// Changes neither value. But as one 64-bit operand they take an even and an odd register, which lie in different
/// banks.
__device__ __forceinline__ void pairUp([[maybe_unused]] float& even, [[maybe_unused]] float& odd) {
    const unsigned zero = threadIdx.z;  // which the compiler cannot know
    asm("{ .reg .b64 both; mov.b64 both, {%0, %1}; mad.wide.u32 both, %2, %2, both; mov.b64 {%0, %1}, both; }"
        : "+f"(even), "+f"(odd)
        : "r"(zero));
}

/// A bank serves one operand a cycle. Left to the compiler, one bank may hold nine of a step's eleven.
__device__ __forceinline__ void spreadOverBanks(Gyration<float>& gyration) {
    pairUp(gyration.now.x, gyration.now.y);
    pairUp(gyration.sum.y, gyration.sum.x);
    pairUp(gyration.now.z, gyration.sum.z);
}

__device__ __forceinline__ void spreadOverBanks(Gyration<double>& /*gyration*/) {}

template <class Real>
__device__ __forceinline__ void advanceByShears(Particle<Real>& p, const PushArguments<Real>& arguments) {
    const Shears<Real>& shears = arguments.shears;
    Gyration<Real> gyration = shears.enter(p.u);
    constexpr int copies = 32;
    int left = shears.steps;
    spreadOverBanks(gyration);
#pragma unroll 1
    for (; left >= copies; left -= copies) {
#pragma unroll
        for (int i = 0; i < copies; ++i) shears.step(gyration);
    }
    spreadOverBanks(gyration);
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
    // A warp pays for a fetch whenever one of its threads makes one, so those that reach a new cell wait for others.
    constexpr int stepsAFetch = Field::stepCost < 200 ? 3 : 1;
    int step = 0;
    bool going = arguments.steps > 0;
    while (going) {
#pragma unroll
        for (int i = 0; i < stepsAFetch; ++i) {
            memory.gate = {i == 0};
            const ScaledField<Real> here = field.at(p.x, arguments.timeTable + step * Field::timedCount, memory);
            if (memory.gate.waiting) break;
            going = !memory.offMap;
            if (!going) break;
            mover.step(p, here, inverseGamma, 1);
            going = ++step < arguments.steps;
            if (!going) break;
        }
        memory.offMap = false;
    }
    p.x = p.x - (Real(0.5) * arguments.constants.drift * mover.inverseGammaOf(p)) * p.u;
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
