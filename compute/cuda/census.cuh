#pragma once

#include "kernel/math/outputs.h"
#include "kernel/tallies/census.h"

// The body of the census kernel. NVRTC compiles it with the `Field` that was generated from the scene's formulas.
namespace larmor {

template <class Real>
struct CensusOutput {
    unsigned long long* bins;
    CensusTotals<Real>* totals;  ///< one for each block
};

template <class Real>
__device__ __forceinline__ CensusTotals<Real> fromLaneAbove(CensusTotals<Real> totals, int distance) {
    constexpr unsigned wholeWarp = ~0U;
    for (int i = 0; i < invariantCount; ++i) {
        totals.sums[i] = __shfl_down_sync(wholeWarp, totals.sums[i], distance);
        totals.counts[i] = __shfl_down_sync(wholeWarp, totals.counts[i], distance);
    }
    for (int axis = 0; axis < CensusAxes; ++axis) {
        totals.least[axis] = __shfl_down_sync(wholeWarp, totals.least[axis], distance);
        totals.most[axis] = __shfl_down_sync(wholeWarp, totals.most[axis], distance);
    }
    return totals;
}

template <int BlockSize, class Real, class Field>
__device__ __forceinline__ void countParticles(const ParticleArrays<Real>& arrays, ParticleRange range,
                                               const CensusSpec<Real>& spec, const Field& field, const Real* timed,
                                               const CensusOutput<Real>& out) {
    constexpr int warp = 32;
    __shared__ unsigned bins[censusBins];
    LARMOR_NO_UNROLL
    for (int bin = int(threadIdx.x); bin < censusBins; bin += BlockSize) bins[bin] = 0;
    __syncthreads();

    CensusTotals<Real> totals;
    for (Count id = range.first + Count(blockIdx.x) * BlockSize + threadIdx.x; id < range.end();
         id += Count(gridDim.x) * BlockSize) {
        const Particle<Real> p = arrays.load(id);
        if (arrays.status[id] != Status::Alive) continue;
        const Count weight = spec.weightOf(id);
        totals.add(spec, p, named<Surroundings<Real>>(field.at(spec.inverseLengthScale * p.x, timed)), weight,
                   [&](int bin) {
                       if (weight == 1) {
                           atomicAdd(bins + bin, 1U);
                       } else {
                           addAtomically(out.bins[bin], weight);  // a shared bin is too short for quanta
                       }
                   });
    }
    LARMOR_NO_UNROLL
    for (int distance = warp / 2; distance > 0; distance /= 2) totals.merge(fromLaneAbove(totals, distance));
    // The warps take turns, so that the sum has one order.
    LARMOR_NO_UNROLL
    for (unsigned first = 0; first < BlockSize; first += warp) {
        if (threadIdx.x == first) {
            if (first > 0) totals.merge(out.totals[blockIdx.x]);
            out.totals[blockIdx.x] = totals;
        }
        __syncthreads();
    }
    LARMOR_NO_UNROLL
    for (int bin = int(threadIdx.x); bin < censusBins; bin += BlockSize) {
        if (bins[bin] != 0) addAtomically(out.bins[bin], bins[bin]);
    }
}

}  // namespace larmor
