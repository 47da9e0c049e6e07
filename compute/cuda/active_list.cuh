#pragma once

#include "kernel/motion/launch.h"

// The kernels that list the particles of a launch.
namespace larmor {

constexpr int listBlockSize = 256;
constexpr unsigned listTile = 8 * listBlockSize;

/// A block gathers its own list first, so that it takes only one turn at the list's count.
static __global__ void listParticles(const Status* status, unsigned count, ActiveList active) {
    __shared__ unsigned found[listTile];
    __shared__ unsigned size, start;
    for (unsigned first = blockIdx.x * listTile; first < count; first += gridDim.x * listTile) {
        if (threadIdx.x == 0) size = 0;
        __syncthreads();
        for (unsigned i = first + threadIdx.x; i < smaller(first + listTile, count); i += listBlockSize) {
            if (!hasEnded(status[i])) found[atomicAdd(&size, 1U)] = i;
        }
        __syncthreads();
        if (threadIdx.x == 0) start = atomicAdd(active.count, size);
        __syncthreads();
        for (unsigned i = threadIdx.x; i < size; i += listBlockSize) active.offsets[start + i] = found[i];
        __syncthreads();
    }
}

constexpr int paceClasses = 128;

/// Lists the particles that take part in a pass, those with the shortest steps first. A first run, with no offsets,
/// counts each class in `totals`. The second counts in the numbers after those the places that it has given out.
template <class Real>
__global__ void listInOrderOfPace(const PushArguments<Real> push, unsigned* totals, ActiveList active) {
    constexpr int each = listTile / listBlockSize;
    __shared__ unsigned found[paceClasses], all[paceClasses];
    if (threadIdx.x < paceClasses) {
        found[threadIdx.x] = 0;
        if (active.offsets != nullptr) all[threadIdx.x] = totals[threadIdx.x];
    }
    __syncthreads();
    const auto offsetOf = [](int i) { return blockIdx.x * listTile + i * listBlockSize + threadIdx.x; };
    int classes[each];
    unsigned places[each];
#pragma unroll
    for (int i = 0; i < each; ++i) {
        const Count id = push.range.first + offsetOf(i);
        const bool listed = id < push.range.end() && (active.skipped == nullptr || active.skipped[offsetOf(i)] == 0) &&
                            push.takesPart(id, push.ownTimeOf(id));
        classes[i] = listed ? push.arrays.pace[id].step + paceClasses / 2 : -1;
        places[i] = listed ? atomicAdd(found + classes[i], 1U) : 0;
    }
    __syncthreads();
    if (const unsigned own = threadIdx.x; own < paceClasses && found[own] > 0) {
        found[own] = atomicAdd(totals + (active.offsets != nullptr ? paceClasses : 0) + own, found[own]);
        for (unsigned before = 0; active.offsets != nullptr && before < own; ++before) found[own] += all[before];
    }
    if (active.offsets == nullptr) return;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < each; ++i) {
        if (classes[i] >= 0) active.offsets[found[classes[i]] + places[i]] = offsetOf(i);
    }
    if (blockIdx.x != 0 || threadIdx.x != 0) return;
    unsigned count = 0;
    for (const unsigned total : all) count += total;
    *active.count = count;
}

static __global__ void markParticles(ActiveList active, unsigned char* marks) {
    for (unsigned i = threadIdx.x; i < *active.count; i += blockDim.x) marks[active.offsets[i]] = 1;
}

/// A cube cut into districts, which are numbered so that a run of numbers is a compact region.
struct Districts {
    static constexpr int bits = 5;  ///< along each axis
    static constexpr int count = 1 << 3 * bits;

    Vec3d corner;
    double inverseWidth;  ///< of one district

    /// The nearest, for a point outside.
    template <class Real>
    __device__ unsigned numberAt(const Vec3<Real>& position) const {
        const Vec3<float> place = convert<float>(Real(inverseWidth) * (position - convert<Real>(corner)));
        const float along[3]{place.x, place.y, place.z};
        unsigned number = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const auto index = unsigned(fminf(fmaxf(along[axis], 0), (1 << bits) - 1));
            for (int bit = 0; bit < bits; ++bit) number |= (index >> bit & 1) << (3 * bit + axis);
        }
        return number;
    }
};

/// Each particle takes the next of its district's places. With no `offsets`, that only counts them.
template <class Real>
__global__ void takePlaces(ParticleArrays<Real> arrays, ParticleRange range, Districts districts, unsigned* nextPlaces,
                           unsigned* offsets) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < range.count; i += gridDim.x * blockDim.x) {
        const Count id = range.first + i;
        if (hasEnded(arrays.status[id])) continue;
        const unsigned place = atomicAdd(nextPlaces + districts.numberAt(arrays.load(id).x), 1U);
        if (offsets != nullptr) offsets[place] = i;
    }
}

/// Turns each district's count into its first place. One block.
static __global__ void allotPlaces(unsigned* places, unsigned* total) {
    constexpr int each = Districts::count / listBlockSize;
    __shared__ unsigned sums[listBlockSize];
    unsigned* own = places + threadIdx.x * each;
    unsigned sum = 0;
    for (int i = 0; i < each; ++i) sum += own[i];
    sums[threadIdx.x] = sum;
    __syncthreads();
    unsigned next = 0;
    for (unsigned before = 0; before < threadIdx.x; ++before) next += sums[before];
    for (int i = 0; i < each; ++i) {
        const unsigned count = own[i];
        own[i] = next;
        next += count;
    }
    if (threadIdx.x == listBlockSize - 1) *total = next;
}

}  // namespace larmor
