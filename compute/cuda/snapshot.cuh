#pragma once

#include "kernel/births/listing.h"
#include "kernel/tallies/tally.h"

// The body of the kernel that tallies particles as they are now. NVRTC compiles it with the tallies' `Program`.
namespace larmor {

template <int Tallies, class Real, class Program>
__device__ __forceinline__ void tallyParticles(const ParticleArrays<Real>& arrays, ParticleRange range,
                                               Real inverseLengthScale, const Weigher& weigher,
                                               const Tally<Real>* tallies, const Program& program, const Real* timed,
                                               unsigned char* shades) {
    // Plain counts go to the block's own copy of the first slots, so that they do not queue at the shared ones.
    constexpr int ownSlots = 10'000;
    __shared__ unsigned counts[ownSlots];
    LARMOR_NO_UNROLL
    for (unsigned slot = threadIdx.x; slot < ownSlots; slot += blockDim.x) counts[slot] = 0;
    __syncthreads();

    ExactSum* totals = tallies[0].totals;
    const auto flush = [&](int slot, double sum) { addToSlot(totals[slot], sum); };
    TallyRun runs[Tallies];
    for (Count id = range.first + Count(blockIdx.x) * blockDim.x + threadIdx.x; id < range.end();
         id += Count(gridDim.x) * blockDim.x) {
        const Particle<Real> p = arrays.load(id);
        if (shades != nullptr) shades[id] = 0;
        if (arrays.status[id] != Status::Alive) continue;
        const auto outputs = program.at(inverseLengthScale * p.x, timed, Passage<Real>{p.u});
        if (shades != nullptr) {
            shades[id] = shadeOf(entryOf<Real>(outputs, 0).weight);
            continue;
        }
        const double share = weigher.unrounded(id);
#pragma unroll
        for (int i = 0; i < Tallies; ++i) {
            tallies[i].enter(entryOf<Real>(outputs, i), [&](int slot, Real weight) {
                if (tallies[i].axes[0].bins > 1 && weigher.quanta == 0 && weight == 1 && slot < ownSlots) {
                    atomicAdd(counts + slot, 1U);
                } else {
                    runs[i].add(slot, share * weight, flush);
                }
            });
        }
    }
#pragma unroll
    for (int i = 0; i < Tallies; ++i) runs[i].end(flush);
    __syncthreads();
    LARMOR_NO_UNROLL
    for (unsigned slot = threadIdx.x; slot < ownSlots; slot += blockDim.x) {
        if (counts[slot] != 0) flush(int(slot), counts[slot]);
    }
}

}  // namespace larmor
