#include "cuda/kernels.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "physics/birth.h"

namespace larmor {
namespace {

constexpr int blockSize = 256;
constexpr unsigned rosterTile = 8 * blockSize;

__device__ Count threadNumber() {
    return Count(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ Count threadCount() {
    return Count(gridDim.x) * blockDim.x;
}

template <class Real>
__global__ void createKernel(ParticleArrays<Real> arrays, SourceSpec source, ParticleRange range, bool again) {
    for (Count id = range.first + threadNumber(); id < range.end(); id += threadCount())
        createParticle(arrays, source, id, again, NoBirthField());
}

template <class Real>
__global__ void gatherKernel(ParticleArrays<Real> arrays, Count first, Count stride, Count count,
                             ParticleRecord* records) {
    for (Count i = threadNumber(); i < count; i += threadCount()) records[i] = arrays.record(first + i * stride);
}

struct DeviceImage {
    DensityCell* cells;

    __device__ void add(int cell, DensityCell value) const { atomicAdd(cells + cell, value); }
    __device__ void raiseHigh(int cell, unsigned value) const {
        atomicMax(reinterpret_cast<unsigned*>(cells + cell) + 1, value);
    }
};

template <class Real>
__global__ void splatKernel(ParticleArrays<Real> arrays, ParticleRange range, SplatSpec spec, DeviceImage image) {
    splat(arrays, range.first + threadNumber(), range.end(), threadCount(), spec, image);
}

template <class Real>
__global__ void pickKernel(ParticleArrays<Real> arrays, ParticleRange range, PickSpec click, PickKey* least) {
    const PickKey key = nearestTo(click, arrays, range.first + threadNumber(), range.end(), threadCount());
    if (key != nothingPicked) atomicMin(least, key);
}

__global__ void histogramKernel(const DensityCell* image, int cells, unsigned* bins) {
    __shared__ unsigned local[densityBins];
    if (threadIdx.x < densityBins) local[threadIdx.x] = 0;
    __syncthreads();
    for (Count cell = threadNumber(); cell < cells; cell += threadCount()) {
        const auto particles = unsigned(image[cell]);
        if (particles != 0) atomicAdd(local + densityBin(particles), 1U);
    }
    __syncthreads();
    if (threadIdx.x < densityBins && local[threadIdx.x] != 0) atomicAdd(bins + threadIdx.x, local[threadIdx.x]);
}

/// A block gathers its own list first, so that it takes only one turn at the roster's count.
__global__ void rosterKernel(const Status* status, unsigned count, bool rebornOnly, Roster roster) {
    __shared__ unsigned found[rosterTile];
    __shared__ unsigned size, start;
    for (unsigned first = blockIdx.x * rosterTile; first < count; first += gridDim.x * rosterTile) {
        if (threadIdx.x == 0) size = 0;
        __syncthreads();
        for (unsigned i = first + threadIdx.x; i < smaller(first + rosterTile, count); i += blockSize) {
            if (rebornOnly ? status[i] == Status::Reborn : !isLost(status[i])) found[atomicAdd(&size, 1U)] = i;
        }
        __syncthreads();
        if (threadIdx.x == 0) start = atomicAdd(roster.count, size);
        __syncthreads();
        for (unsigned i = threadIdx.x; i < size; i += blockSize) roster.offsets[start + i] = found[i];
        __syncthreads();
    }
}

/// Launches a grid-stride kernel with enough blocks to fill the device several times over.
template <class... Parameters>
void launch(const Queue& queue, Count items, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
    const Count blocks =
        std::clamp<Count>((items + blockSize - 1) / blockSize, 1, 32 * queue.attribute(cudaDevAttrMultiProcessorCount));
    std::array<void*, sizeof...(Parameters)> pointers{static_cast<void*>(&arguments)...};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(blocks), dim3(blockSize), pointers.data(), 0,
                           queue.use()),
          "launch a kernel");
}

}  // namespace

void launchCreate(const Queue& queue, const ParticleStore& store, const BirthLaunch& births) {
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        launch(queue, births.range.count, createKernel<Real>, arrays, births.source, births.range, births.again);
    });
}

void launchGather(const Queue& queue, const ParticleStore& store, Count first, Count stride, Count count,
                  ParticleRecord* records) {
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        launch(queue, count, gatherKernel<Real>, arrays, first, stride, count, records);
    });
}

void launchRoster(const Queue& queue, const ParticleStore& store, const PushLaunch& push, Roster roster) {
    check(cudaMemsetAsync(roster.count, 0, sizeof *roster.count, queue.use()), "clear memory");
    store.visit([&](const auto& arrays) {
        launch(queue, push.range.count / (rosterTile / blockSize), rosterKernel, arrays.status + push.range.first,
               unsigned(push.range.count), push.rebornOnly, roster);
    });
}

void launchSplat(const Queue& queue, const ParticleStore& store, ParticleRange range, const SplatSpec& spec,
                 DensityCell* image) {
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        launch(queue, range.count, splatKernel<Real>, arrays, range, spec, DeviceImage{image});
    });
}

void launchPick(const Queue& queue, const ParticleStore& store, ParticleRange range, const PickSpec& click,
                PickKey* least) {
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        launch(queue, range.count, pickKernel<Real>, arrays, range, click, least);
    });
}

void launchHistogram(const Queue& queue, const DensityCell* image, int cells, unsigned* bins) {
    constexpr int cellsPerThread = 8;
    launch(queue, cells / cellsPerThread, histogramKernel, image, cells, bins);
}

}  // namespace larmor
