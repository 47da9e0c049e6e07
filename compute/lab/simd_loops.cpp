// Highway compiles this file once for each instruction set. `flatten` draws each plain loop into that copy.
#include <algorithm>

#include "lab/cpu_loops.h"
#include "lab/kernels/add_in_place_loop.h"
#include "lab/kernels/boris_lanes.h"
#include "lab/kernels/chain.h"
#include "lab/kernels/column_lanes.h"
#include "lab/kernels/vector_add_loop.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lab/simd_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::lab::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

#include "lab/kernels/by_hand.h"

template <auto Function, class... Arguments>
HWY_FLATTEN void wide(Arguments... arguments) {
    Function(arguments...);
}

HWY_FLATTEN unsigned anyChain(LinkKind kind, int length, unsigned k) {
    switch (kind) {
        case LinkKind::Add: return chain<AddLink>(0, length, k);
        case LinkKind::Multiply: return chain<MultiplyLink>(0, length, k);
        case LinkKind::Shift: return chain<ShiftLink>(0, length, k);
        default: return chain<FmaLink>(0, length, k);
    }
}

double wideMultiplyAdd(int rounds, float term) {
    constexpr int chainCount = 12;  // two pipes of five cycles need ten, and AVX2 has sixteen registers
    const auto terms = simd::Set(floats, term);
    Floats chains[chainCount];
    for (int i = 0; i < chainCount; ++i) chains[i] = simd::Set(floats, float(i));
    for (int round = 0; round < rounds; ++round) {
        for (auto& value : chains) value = simd::MulAdd(value, terms, terms);
    }
    auto total = simd::Zero(floats);
    for (const auto& value : chains) total = simd::Add(total, value);
    const volatile float kept = simd::GetLane(simd::SumOfLanes(floats, total));
    static_cast<void>(kept);
    return double(rounds) * chainCount * double(simd::Lanes(floats));
}

const SimdLoops& wideLoops() {
    static const SimdLoops loops{{wide<addInPlaceLoop>, wide<sumColumnsInLanes>, wide<addVectorsLoop>},
                                 wide<borisLanes>,
                                 anyChain,
                                 wideMultiplyAdd};
    return loops;
}

}  // namespace larmor::lab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor::lab {

HWY_EXPORT(wideLoops);
HWY_EXPORT(uniformByHand);
HWY_EXPORT(dipoleByHand);

const SimdLoops& simdLoops() {
    return HWY_DYNAMIC_DISPATCH(wideLoops)();
}

void SimdLoops::uniform(ParticleArrays<float> arrays, const Shears<float>& shears, float dt, Count first, Count last) {
    HWY_DYNAMIC_DISPATCH(uniformByHand)(arrays, shears, dt, first, last);
}

void SimdLoops::dipole(ParticleArrays<float> arrays, DipoleProblem problem, Count first, Count last) {
    HWY_DYNAMIC_DISPATCH(dipoleByHand)(arrays, problem, first, last);
}

}  // namespace larmor::lab
#endif
