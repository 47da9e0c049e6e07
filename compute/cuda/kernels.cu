#include "cuda/kernels.h"

#include <algorithm>

#include "cuda/active_list.cuh"
#include "cuda/images.cuh"
#include "cuda/item_launch.cuh"
#include "kernel/births/birth.h"

namespace larmor {
namespace {

constexpr int splatsABlock = 32 * blockSize;  // many, since each adds its own cells to the image at the end
static_assert(blockSize == listBlockSize && sortingNumbers == Districts::count);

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

template <class Real>
__global__ void splatKernel(ParticleArrays<Real> arrays, ParticleRange range, SplatSpec spec, DeviceImage image) {
    __shared__ BlockImage::Table table;
    const BlockImage own{table, image};
    own.open();
    const ParticleRange part = range.within({range.first + Count(blockIdx.x) * splatsABlock, splatsABlock});
    splat(arrays, part.first + threadIdx.x, part.end(), blockSize, spec, own);
    own.close(showsKinds(spec.coloring.quantity));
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

void listActive(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                unsigned* /*scratch*/) {
    queue.zero(active.count, sizeof *active.count);
    store.visit([&](const auto& arrays) {
        launch(queue, push.range.count / (listTile / blockSize), listParticles, arrays.status + push.range.first,
               unsigned(push.range.count), active);
    });
}

void listByPace(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                unsigned* scratch) {
    queue.zero(scratch, 2 * paceClasses * sizeof *scratch);
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        const PushArguments<Real> arguments = {.arrays = arrays,
                                               .range = push.range,
                                               .firstStep = push.firstStep,
                                               .startTime = push.startTime,
                                               .dt = push.dt,
                                               .own = push.own,
                                               .centres = push.centres,
                                               .again = push.again};
        const Count threads = (push.range.count + listTile - 1) / listTile * listBlockSize;
        for (const ActiveList& list : {ActiveList{.skipped = active.skipped}, active})
            launch(queue, threads, listInOrderOfPace<Real>, arguments, scratch, list);
    });
}

void markListed(const Queue& queue, ActiveList active, unsigned char* marks, std::size_t count) {
    queue.zero(marks, count);
    launch(queue, 1, markParticles, active, marks);
}

void listByPlace(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                 unsigned* scratch) {
    const auto& [center, radius] = push.extent;
    const Districts districts{center - Vec3d{radius, radius, radius}, (1 << Districts::bits) / (2 * radius)};
    queue.zero(scratch, sortingNumbers * sizeof *scratch);
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        const Count count = push.range.count;
        launch(queue, count, takePlaces<Real>, arrays, push.range, districts, scratch, nullptr);
        launch(queue, 1, allotPlaces, scratch, active.count);
        launch(queue, count, takePlaces<Real>, arrays, push.range, districts, scratch, active.offsets);
    });
}

void launchSplat(const Queue& queue, const ParticleStore& store, ParticleRange range, const SplatSpec& spec,
                 DensityCell* image) {
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        const Count blocks = (range.count + splatsABlock - 1) / splatsABlock;
        launch(queue, blocks * blockSize, splatKernel<Real>, arrays, range, spec, DeviceImage{image});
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
