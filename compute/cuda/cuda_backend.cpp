#include "cuda/cuda_backend.h"

#include <algorithm>
#include <limits>
#include <list>

#include "cuda/buffers.h"
#include "cuda/kernels.h"
#include "cuda/loaded_kernel.h"
#include "cuda/mirrors.h"

namespace larmor {
namespace {

constexpr std::size_t cachedKernels = 32;
constexpr Count listCapacity = 1 << 24;
constexpr double threadsToFillPipes = 512;  // of one multiprocessor: 128 lanes, each four cycles deep

/// Laid out as a Painter.
struct PainterArguments {
    SplatSpec spec;
    DensityCell* cells;
};

struct CachedKernel {
    std::string text;
    std::shared_ptr<const LoadedKernel> loaded;
};

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(int device) : device_(requireRecent(cudaStatus().devices.at(device))), queue_(device) {
        constexpr double lanesPerMultiprocessor = 128;
        float32Rate_ = 1e3 * queue_.attribute(cudaDevAttrClockRate) * device_.multiprocessors * lanesPerMultiprocessor;
        float64Rate_ = float32Rate_ / queue_.attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
        setCounters({});
        scratch<std::byte>(1 << 20);
    }

    std::string name() const override { return "cuda"; }
    std::string device() const override { return device_.name; }
    double operationsPerSecond(bool float64) const override { return float64 ? float64Rate_ : float32Rate_; }

    double freeBytes() const override { return queue_.freeBytes(); }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override { return makeDeviceBuffer(queue_, bytes); }
    std::unique_ptr<Buffer> borrow(unsigned openGlBuffer) override { return makeInteropBuffer(queue_, openGlBuffer); }

    const void* mirror(const std::shared_ptr<const void>& host, std::size_t bytes) override {
        return mirrors_.of(host, bytes);
    }

    KernelInfo prepare(const KernelSpec& spec, const LaunchShape& shape) override {
        queue_.wait();
        if (!pusher_ || spec != spec_) {
            // A map that does not fit fails here, while the last kernel can still stay.
            spec.float64 ? mirrors_.fieldArgument<double>(spec.field, {})
                         : mirrors_.fieldArgument<float>(spec.field, {});
            pusher_ = load(pushKernelSource(spec), &compilations_);
            painter_.reset();
            spec_ = spec;
        }
        const KernelTraits& kernel = pusher_->traits();
        shape_ = shape;
        shape_.blockSize = std::min(shape.blockSize, kernel.largestBlock());
        int resident = kernel.residentBlocks(shape_.blockSize);
        if (shape.blocksPerMultiprocessor > 0) resident = std::min(resident, shape.blocksPerMultiprocessor);
        return {compilations_, shape_.blockSize, kernel.registers(), occupancyOf(queue_, resident, shape_.blockSize),
                std::min(double(shape_.blockSize) / wholeWarps(shape_.blockSize),
                         resident * shape_.blockSize / threadsToFillPipes)};
    }

    void create(const ParticleStore& store, const BirthLaunch& launch) override {
        if (launch.field == nullptr) return launchCreate(queue_, store, launch);
        const auto kernel = load(birthKernelSource(launch.field->code, store.layout.float64()));
        constexpr int blockSize = 128;
        store.visit([&](const auto& arrays) {
            run(*kernel, (launch.range.count + blockSize - 1) / blockSize, blockSize,
                {&arrays, &launch.source, &launch.range, &launch.again,
                 mirrors_.fieldArgument<double>(launch.field->code, launch.field->fixed).data()});
        });
    }

    void push(const ParticleStore& store, const PushLaunch& launch) override {
        if (launch.loggedEnd > launch.range.first && !log_) log_ = allocate(hitLogCapacity * sizeof(Hit));
        const bool sorted = sortingPays(launch);
        if (!launch.sparse && !sorted) return pushSome(store, launch, {});
        if (!activeList_) activeList_ = allocate((listCapacity + 1) * sizeof(unsigned));
        auto* numbers = reinterpret_cast<unsigned*>(activeList_->data());
        const ActiveList active{numbers + listCapacity, numbers};
        PushLaunch part = launch;
        for (Count first = launch.range.first; first < launch.range.end(); first += listCapacity) {
            part.range = launch.range.within({first, listCapacity});
            sorted ? listByPlace(queue_, store, part, active, scratch<unsigned>(sortingNumbers))
                   : listActive(queue_, store, part, active);
            pushSome(store, part, active);
        }
    }

    void finish() override { queue_.wait(); }

    double secondsOf(const std::function<void()>& work) override { return queue_.secondsOf(work); }

    Counters counters() override {
        Counters total{};
        counters_->copyOut(&total, 0, sizeof total);
        return total;
    }

    void setCounters(const Counters& counters) override { counters_->copyIn(&counters, 0, sizeof counters); }

    std::vector<Hit> takeHits() override {
        std::vector<Hit> hits(std::min(Count(counters().logged), hitLogCapacity));
        if (hits.empty()) return hits;
        log_->copyOut(hits.data(), 0, hits.size() * sizeof(Hit));
        clear(&deviceCounters()->logged, sizeof(Counters::logged));
        return hits;
    }

    void count(const ParticleStore& store, const CensusLaunch& launch, Census& census) override {
        const auto kernel = load(censusKernelSource(launch.code, store.layout.float64()));
        const Count mostBlocks = Count(device_.multiprocessors) * kernel->traits().residentBlocks(censusBlockSize);
        const Count blocks = std::min((launch.range.count + censusBlockSize - 1) / censusBlockSize, mostBlocks);
        constexpr std::size_t binBytes = censusBins * sizeof(unsigned long long);
        constexpr std::size_t mostBlocksAMultiprocessor = 32;
        if (!census_)
            census_ =
                allocate(binBytes + mostBlocksAMultiprocessor * device_.multiprocessors * sizeof(CensusTotals<double>));
        clear(census_->data(), binBytes);
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            const CensusSpec<Real> spec = launch.specIn<Real>();
            const Real* timed = upload<Real>(launch.timed);
            const std::array outputs{census_->data(), census_->data() + binBytes};
            run(*kernel, blocks, censusBlockSize,
                {&arrays, &launch.range, &spec, mirrors_.fieldArgument<Real>(launch.code, launch.fixed).data(),
                 static_cast<const void*>(&timed), static_cast<const void*>(outputs.data())});
            // The blocks' totals are summed here, in order, so that a census gives the same digits every time.
            std::vector<CensusTotals<Real>> totals(blocks);
            census_->copyOut(totals.data(), binBytes, totals.size() * sizeof(CensusTotals<Real>));
            for (const CensusTotals<Real>& part : totals) census.totals.merge(part);
        });
        std::vector<unsigned long long> bins(censusBins);
        census_->copyOut(bins.data(), 0, binBytes);
        std::ranges::transform(census.bins, bins, census.bins.begin(), std::plus());
    }

    void gather(const ParticleStore& store, Count first, Count stride, std::span<ParticleRecord> records) override {
        launchGather(queue_, store, first, stride, std::ssize(records), scratch<ParticleRecord>(records.size()));
        scratch_->copyOut(records.data(), 0, records.size_bytes());
    }

    void clearImage(Buffer& image, int cells) override { clear(image.data(), cells * sizeof(DensityCell)); }

    void splat(const ParticleStore& store, ParticleRange range, const SplatSpec& spec, Buffer& image) override {
        launchSplat(queue_, store, range, spec, reinterpret_cast<DensityCell*>(image.data()));
    }

    DensityHistogram histogram(Buffer& image, int cells) override {
        DensityHistogram bins{};
        auto* deviceBins = scratch<unsigned>(bins.size());
        clear(deviceBins, sizeof bins);
        launchHistogram(queue_, reinterpret_cast<const DensityCell*>(image.data()), cells, deviceBins);
        scratch_->copyOut(bins.data(), 0, sizeof bins);
        return bins;
    }

    PickKey pick(const ParticleStore& store, ParticleRange range, const PickSpec& click) override {
        PickKey least = nothingPicked;
        auto* deviceLeast = scratch<PickKey>(1);
        scratch_->copyIn(&least, 0, sizeof least);
        launchPick(queue_, store, range, click, deviceLeast);
        scratch_->copyOut(&least, 0, sizeof least);
        return least;
    }

private:
    /// The particles that run together should share a part of the map that the L2 cache can hold. Sorting them, and
    /// fetching them out of order, costs about as much as 40 steps.
    bool sortingPays(const PushLaunch& launch) const {
        constexpr int fewestSteps = 64;
        constexpr Count fewestParticles = 1 << 19;
        std::size_t nodes = 0;
        for (const GridLookup& lookup : spec_.field.grids) nodes += lookup.grid->values.size();
        const std::size_t bytes = nodes * (spec_.float64 ? sizeof(PaddedNode<double>) : sizeof(PaddedNode<float>));
        return nodes > 0 && launch.steps >= fewestSteps && launch.range.count >= fewestParticles &&
               launch.extent.radius > 0 && !launch.rebornOnly &&
               bytes > std::size_t(queue_.attribute(cudaDevAttrL2CacheSize));
    }

    void pushSome(const ParticleStore& store, const PushLaunch& launch, ActiveList active) {
        if (launch.splat != nullptr && !painter_) painter_ = load(paintingKernelSource(spec_));
        const LoadedKernel& kernel = launch.splat != nullptr ? *painter_ : *pusher_;
        const int blockSize = std::min(shape_.blockSize, kernel.traits().largestBlock());
        const Count mostBlocks = shape_.blocksPerMultiprocessor > 0
                                     ? Count(shape_.blocksPerMultiprocessor) * device_.multiprocessors
                                     : std::numeric_limits<int>::max();
        const Count blocks = std::min((launch.range.count + blockSize - 1) / blockSize, mostBlocks);
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            PushArguments<Real> arguments =
                launch.arguments(spec_, arrays, upload<Real>(launch.timeTable), deviceCounters(), log_.get());
            arguments.active = active;
            const auto field = mirrors_.fieldArgument<Real>(spec_.field, launch.fixed);
            if (launch.splat != nullptr) {
                const PainterArguments painter{*launch.splat, reinterpret_cast<DensityCell*>(launch.image->data())};
                return run(kernel, blocks, blockSize, {&arguments, field.data(), &painter});
            }
            std::vector<Wall<Real>> walls = launch.scaledWalls<Real>();
            for (Wall<Real>& wall : walls) wall.profile = mirrors_.of(wall.profile);
            run(kernel, blocks, blockSize,
                {&arguments, field.data(), walls.data()});  // a kernel with no walls takes two
        });
    }

    /// Compiles only what is not among the last few kernels used.
    std::shared_ptr<const LoadedKernel> load(const KernelSource& source, int* compilations = nullptr) {
        const auto cached = std::ranges::find(kernels_, source.text, &CachedKernel::text);
        if (cached != kernels_.end()) {
            kernels_.splice(kernels_.begin(), kernels_, cached);
            return kernels_.front().loaded;
        }
        queue_.wait();  // the kernel that makes room may still be running
        kernels_.push_front({source.text, std::make_shared<LoadedKernel>(source, device_.architecture)});
        if (kernels_.size() > cachedKernels) kernels_.pop_back();
        if (compilations != nullptr) ++*compilations;
        return kernels_.front().loaded;
    }

    void run(const LoadedKernel& kernel, Count blocks, int blockSize, std::initializer_list<const void*> arguments) {
        check(cudaLaunchKernel(kernel.traits().function(), dim3(blocks), dim3(blockSize),
                               const_cast<void**>(std::data(arguments)), 0, queue_.use()),
              "launch a kernel");
    }

    Counters* deviceCounters() { return reinterpret_cast<Counters*>(counters_->data()); }

    void clear(void* memory, std::size_t bytes) {
        check(cudaMemsetAsync(memory, 0, bytes, queue_.use()), "clear memory");
    }

    /// Device memory that lasts until the next call. The stream keeps its users in order.
    template <class Item>
    Item* scratch(std::size_t items) {
        if (items * sizeof(Item) > scratchBytes_) {
            queue_.wait();
            scratch_ = allocate(items * sizeof(Item));
            scratchBytes_ = items * sizeof(Item);
            clear(scratch_->data(), scratchBytes_);  // records have padding, which is copied but never written
        }
        return reinterpret_cast<Item*>(scratch_->data());
    }

    template <class Real>
    const Real* upload(std::span<const double> values) {
        if (values.empty()) return nullptr;
        const std::vector<Real> converted(values.begin(), values.end());
        Real* table = scratch<Real>(converted.size());
        // CUDA has read pageable memory by the time this returns.
        check(cudaMemcpyAsync(table, converted.data(), converted.size() * sizeof(Real), cudaMemcpyHostToDevice,
                              queue_.use()),
              "copy to the device");
        return table;
    }

    CudaDevice device_;
    Queue queue_;
    Mirrors mirrors_{queue_};
    double float32Rate_ = 0;
    double float64Rate_ = 0;
    std::unique_ptr<Buffer> counters_ = makeDeviceBuffer(queue_, sizeof(Counters));
    std::unique_ptr<Buffer> log_;
    std::unique_ptr<Buffer> census_;
    std::unique_ptr<Buffer> activeList_;
    std::size_t scratchBytes_ = 0;
    std::unique_ptr<Buffer> scratch_;
    std::list<CachedKernel> kernels_;  ///< the last one used first
    KernelSpec spec_;
    std::shared_ptr<const LoadedKernel> pusher_;
    std::shared_ptr<const LoadedKernel> painter_;  ///< compiled when first wanted
    LaunchShape shape_;
    int compilations_ = 0;
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend(int device) {
    return std::make_unique<CudaBackend>(device);
}

}  // namespace larmor
