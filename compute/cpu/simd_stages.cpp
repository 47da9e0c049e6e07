// Highway compiles this file once for each instruction set, and picks one at run time.
#include "cpu/simd_stages.h"

#include "cpu/pack.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_stages.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

#include "cpu/lanes.h"

/// Calls `move(packed number, plain number)` for each number of a struct of them.
template <class Real, class Packed, class Plain, class Move>
HWY_INLINE void pairUp(Packed& packed, int lane, Plain& plain, const Move& move) {
    constexpr int width = vectorBytes / sizeof(Real);
    static_assert(sizeof packed == width * sizeof plain);
#pragma GCC unroll 5
    for (std::size_t i = 0; i < sizeof packed / vectorBytes; ++i)
        move(reinterpret_cast<Real*>(&packed)[i * width + lane], reinterpret_cast<Real*>(&plain)[i]);
}

template <class Real, bool Electric>
void takeStagesOf(std::span<CentreStep<Real, Electric>* const> steps, const PlannedSteps<Real>& planned) {
    using Number = Pack<Real, vectorBytes>;
    using Step = CentreStep<Number, Electric>;
    constexpr int width = Number::size;

    const int count = int(steps.size()), packs = BlockValues<Real>::lanesFor(count) / width;
    Step packed[Row<Real>::size / width];
    Number starts[Row<Real>::size / width];
    for (int lane = 0; lane < packs * width; ++lane) {
        const int from = lane < count ? lane : 0;  // the maths functions are slow on nonsense
        const auto pack = [&](auto& to, auto& plain) {
            pairUp<Real>(to, lane % width, plain, [](Real& a, Real b) { a = b; });
        };
        Step& to = packed[lane / width];
        CentreStep<Real, Electric>& step = *steps[from];
        pack(to.start, step.start), pack(to.rates[0], step.rates[0]), pack(to.moment, step.moment);
        pack(to.span, step.span), pack(to.inverseGamma, step.inverseGamma), pack(to.spin, step.spin);
        starts[lane / width].lanes[lane % width] = planned.starts[from];
    }

    const ParticleArrays<Real> inputs = planned.fields.particles();
    const auto packsOf = [](Real* row) { return reinterpret_cast<Number*>(row); };
    const auto* outputs = reinterpret_cast<const Number* const*>(planned.fields.outputs());
    for (int stage = 1; stage < Step::stages; ++stage) {
        for (int i = 0; i < packs; ++i) {
            packsOf(planned.fields.delays())[i] = starts[i] + packed[i].aim(stage, planned.turn) * packed[i].span;
            const Vec3<Number>& place = packed[i].trial.x;
            packsOf(inputs.x)[i] = place.x, packsOf(inputs.y)[i] = place.y, packsOf(inputs.z)[i] = place.z;
        }
        planned.fields.run(planned.timed, count);
        for (int i = 0; i < packs; ++i)
            packed[i].take(CentreField<Number, Electric>::of(OutputsOfLane<Number>{outputs, i}), planned.inverseC2);
    }

    for (int lane = 0; lane < count; ++lane) {
        const auto unpack = [&](auto& from, auto& plain) {
            pairUp<Real>(from, lane % width, plain, [](Real a, Real& b) { b = a; });
        };
        Step& from = packed[lane / width];
        unpack(from.trial, steps[lane]->trial);
        if (planned.turn) unpack(from.turn, steps[lane]->turn);
        for (int stage = 1; stage < Step::stages; ++stage) unpack(from.rates[stage], steps[lane]->rates[stage]);
    }
}

template <class Real>
void takeEitherStages(const PlannedSteps<Real>& planned) {
    if (planned.steps.index() == 0) return takeStagesOf<Real, false>(std::get<0>(planned.steps), planned);
    takeStagesOf<Real, true>(std::get<1>(planned.steps), planned);
}

void takeStages32(const PlannedSteps<float>& planned) {
    takeEitherStages(planned);
}

void takeStages64(const PlannedSteps<double>& planned) {
    takeEitherStages(planned);
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(takeStages32);
HWY_EXPORT(takeStages64);

void takeStages(const PlannedSteps<float>& planned) {
    HWY_DYNAMIC_DISPATCH(takeStages32)(planned);
}

void takeStages(const PlannedSteps<double>& planned) {
    HWY_DYNAMIC_DISPATCH(takeStages64)(planned);
}

}  // namespace larmor
#endif
