#include "cuda/cuda_backend.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "cuda/buffers.h"
#include "cuda/charge_kernels.h"
#include "cuda/device_poisson.h"
#include "cuda/kernel_cache.h"
#include "cuda/kernels.h"
#include "cuda/mirrors.h"
#include "cuda/side_lane.h"

namespace larmor {
namespace {

constexpr Count listCapacity = 1 << 24;
constexpr int schedulers = 4;               // of one multiprocessor, each of which issues for one warp at a time
constexpr double threadsToFillPipes = 512;  // of one multiprocessor: 128 lanes, each four cycles deep

/// Laid out as a Painter.
struct PainterArguments {
    SplatSpec spec;
    DensityCell* cells;
};

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(int device)
        : device_(requireRecent(cudaStatus().devices.at(device))), queue_(device), side_(queue_, device) {
        constexpr double lanesPerMultiprocessor = 128;
        float32Rate_ = 1e3 * queue_.attribute(cudaDevAttrClockRate) * device_.multiprocessors * lanesPerMultiprocessor;
        float64Rate_ = float32Rate_ / queue_.attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
        setCounters({});
        scratch_.roomFor<std::byte>(1 << 20);
    }

    std::string name() const override { return "cuda"; }
    std::string device() const override { return device_.name; }
    double operationsPerSecond(bool float64) const override { return float64 ? float64Rate_ : float32Rate_; }

    double freeBytes() const override { return queue_.freeBytes(); }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override { return makeDeviceBuffer(queue_, bytes); }
    void clear(Buffer& buffer, std::size_t bytes) override { queue_.zero(buffer.data(), bytes); }
    std::unique_ptr<Buffer> borrow(unsigned openGlBuffer) override { return makeInteropBuffer(queue_, openGlBuffer); }

    const void* mirror(const std::shared_ptr<const void>& host, std::size_t bytes) override {
        return mirrors_.of(host, bytes);
    }

    KernelInfo prepare(const KernelSpec& spec, const LaunchShape& shape, KernelWait wait) override {
        queue_.wait();
        if (!pusher_ || spec != spec_ || wait != wait_) loadPushers(spec, wait);
        wait_ = wait;
        const KernelTraits& kernel = centrePusher_->traits();
        shape_ = shape;
        shape_.blockSize = std::min(shape.blockSize, kernel.largestBlock());
        int resident = kernel.residentBlocks(shape_.blockSize);
        if (shape.blocksPerMultiprocessor > 0) resident = std::min(resident, shape.blocksPerMultiprocessor);
        constexpr double slowdown = 30;
        return {compilations_,
                shape_.blockSize,
                kernel.registers(),
                occupancyOf(queue_, resident, shape_.blockSize),
                std::min(double(shape_.blockSize) / wholeWarps(shape_.blockSize),
                         resident * shape_.blockSize / threadsToFillPipes) /
                    (spec_.interpreted ? slowdown : 1),
                spec_.interpreted};
    }

    void create(const ParticleStore& store, const BirthLaunch& launch) override {
        if (launch.field == nullptr) return launchCreate(queue_, store, launch);
        const auto kernel = kernels_.load(birthKernelSource(launch.field->code, store.layout.float64()));
        constexpr int blockSize = 128;
        store.visit([&](const auto& arrays) {
            run(queue_, *kernel, (launch.range.count + blockSize - 1) / blockSize, blockSize,
                {&arrays, &launch.source, &launch.range, &launch.again,
                 mirrors_.fieldArgument<double>(launch.field->code, launch.field->fixed).data()});
        });
    }

    void push(const ParticleStore& store, const PushLaunch& launch) override {
        if (launch.loggedEnd > launch.range.first && !log_) log_ = allocate(hitLogCapacity * sizeof(Hit));
        const bool sorted = sortingPays(launch);
        const bool byPace = !sorted && spec_.ownTimes && (launch.sparse || orderOfPacePays(launch));
        if (!launch.sparse && !sorted && !byPace) return pushSome(store, launch, {}, queue_, scratch_);
        if (!activeList_) activeList_ = allocate((listCapacity + 1) * sizeof(unsigned));
        auto* numbers = reinterpret_cast<unsigned*>(activeList_->data());
        ActiveList active{numbers + listCapacity, numbers, unsigned(schedulers * device_.multiprocessors)};
        PushLaunch part = launch;
        for (Count first = launch.range.first; first < launch.range.end(); first += listCapacity) {
            part.range = launch.range.within({first, listCapacity});
            active.skipped = side_.marksFrom(first);
            const auto list = sorted ? listByPlace : byPace ? listByPace : listActive;
            list(queue_, store, part, active, scratch_.roomFor<unsigned>(sortingNumbers));
            pushSome(store, part, active, queue_, scratch_);
        }
    }

    void pushAside(const ParticleStore& store, const PushLaunch& centres, const PushLaunch& orbits, Count count,
                   const std::function<void()>& rest) override {
        // Two streams cannot share the one buffer of a program that is passed by its address.
        const auto isLarge = [&](const KernelSpec& spec) {
            return isPassedByAddress(spec.field, spec.float64, ProgramRole::Field) ||
                   isPassedByAddress(spec.outlook, spec.float64, ProgramRole::Outlook) ||
                   isPassedByAddress(spec.observer.program, spec.float64, ProgramRole::Observer);
        };
        if (count > SideLane::mostParticles || orbits.range.count > listCapacity || isLarge(spec_) ||
            isLarge(centreSpec_))
            return rest();
        const auto passOf = [&](const PushLaunch& launch) {
            return [&](ActiveList list, Scratch& tables) { pushSome(store, launch, list, side_.queue(), tables); };
        };
        side_.runBeside(store, orbits, passOf(centres), passOf(orbits), rest);
    }

    void finish() override { side_.finishMain(); }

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
        queue_.zero(&deviceCounters()->logged, sizeof(Counters::logged));
        return hits;
    }

    void tally(const ParticleStore& store, const SnapshotLaunch& launch) override {
        const auto kernel = kernels_.load(snapshotKernelSource(launch.code, store.layout.float64()));
        const Count mostBlocks = Count(device_.multiprocessors) * kernel->traits().residentBlocks(snapshotBlockSize);
        const Count blocks = std::min((launch.range.count + snapshotBlockSize - 1) / snapshotBlockSize, mostBlocks);
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            const auto inverseScale = Real(1 / launch.lengthScale);
            const Real* timed =
                scratch_.upload(std::vector<Real>(launch.observer.timeTable.begin(), launch.observer.timeTable.end()));
            run(queue_, *kernel, blocks, snapshotBlockSize,
                {&arrays, &launch.range, &inverseScale, &launch.weigher, static_cast<const void*>(&timed),
                 static_cast<const void*>(&launch.shades), launch.observer.talliesIn<Real>().data(),
                 mirrors_.fieldArgument<Real>(launch.code.program, launch.observer.fixed, ProgramRole::Observer)
                     .data()});
        });
    }

    void depositCharge(const ParticleStore& store, ParticleRange range, const ChargeDeposit<double>& deposit,
                       Buffer& sums) override {
        using Sum = unsigned long long;
        launchDeposit(queue_, store, range, deposit, chargePairs_.roomFor<Sum>(2 * std::size_t(deposit.nodes())),
                      reinterpret_cast<Sum*>(sums.data()));
    }

    void solvePoisson(const PoissonProblem& problem, int number, Buffer& sums, Buffer& potentials) override {
        if (!poisson_ || poisson_->shape() != problem.shape) {
            queue_.wait();
            poisson_.emplace(queue_, problem.shape);
        }
        const std::ptrdiff_t first = std::ptrdiff_t(number) * problem.shape.size();
        poisson_->solve(problem, reinterpret_cast<const unsigned long long*>(sums.data()) + first,
                        reinterpret_cast<float*>(potentials.data()) + first);
    }

    void writeFalls(int number, Buffer& potentials, const std::shared_ptr<Grid>& map, bool float64) override {
        const GridShape shape{map->nodes[0], map->nodes[1], map->nodes[2]};
        const float* potential = reinterpret_cast<const float*>(potentials.data()) + number * map->values.size();
        float64 ? launchFalls(queue_, shape, potential, mirrors_.nodesOf<PaddedNode<double>>(map))
                : launchFalls(queue_, shape, potential, mirrors_.nodesOf<PaddedNode<float>>(map));
    }

    void gather(const ParticleStore& store, Count first, Count stride, std::span<ParticleRecord> records) override {
        launchGather(queue_, store, first, stride, std::ssize(records),
                     scratch_.roomFor<ParticleRecord>(records.size()));
        scratch_->copyOut(records.data(), 0, records.size_bytes());
    }

    void splat(const ParticleStore& store, ParticleRange range, const SplatSpec& spec, Buffer& image) override {
        launchSplat(queue_, store, range, spec, reinterpret_cast<DensityCell*>(image.data()));
    }

    DensityHistogram histogram(Buffer& image, int cells) override {
        DensityHistogram bins{};
        auto* deviceBins = scratch_.roomFor<unsigned>(bins.size());
        queue_.zero(deviceBins, sizeof bins);
        launchHistogram(queue_, reinterpret_cast<const DensityCell*>(image.data()), cells, deviceBins);
        scratch_->copyOut(bins.data(), 0, sizeof bins);
        return bins;
    }

    PickKey pick(const ParticleStore& store, ParticleRange range, const PickSpec& click) override {
        PickKey least = nothingPicked;
        auto* deviceLeast = scratch_.roomFor<PickKey>(1);
        scratch_->copyIn(&least, 0, sizeof least);
        launchPick(queue_, store, range, click, deviceLeast);
        scratch_->copyOut(&least, 0, sizeof least);
        return least;
    }

private:
    void loadPushers(KernelSpec spec, KernelWait wait) {
        // A map that does not fit fails here, while the last kernel can still stay.
        spec.float64 ? mirrors_.fieldArgument<double>(spec.field, {}) : mirrors_.fieldArgument<float>(spec.field, {});
        std::vector sources{pushKernelSource(spec)};
        if (spec.hasCentres()) sources.push_back(pushKernelSource(spec.forCentres()));
        if (spec.mayPaint) sources.push_back(paintingKernelSource(spec));
        for (const KernelSource& source : sources) compilations_ += int(kernels_.request(source));
        if (const auto standIn = wait == KernelWait::Always ? std::nullopt : standInSource(spec)) {
            kernels_.request(*standIn);
            spec.interpreted = wait == KernelWait::IfNeeded && kernels_.has(*standIn) && !kernels_.has(sources[0]);
            if (spec.interpreted) sources[0] = *standIn;
        }
        const auto forCentres = kernels_.load(sources[spec.hasCentres() ? 1 : 0]);
        pusher_ = kernels_.load(sources[0]);
        centrePusher_ = forCentres;
        centreSpec_ = spec.forCentres();
        painter_.reset();
        spec_ = std::move(spec);
    }

    /// The particles that run together should share a part of the map that the L2 cache can hold. Sorting them, and
    /// fetching them out of order, costs about as much as 40 steps.
    bool sortingPays(const PushLaunch& launch) const {
        constexpr int fewestSteps = 64;
        constexpr Count fewestParticles = 1 << 19;
        std::size_t nodes = 0;
        for (const GridLookup& lookup : spec_.field.grids) {
            // A cubic cell takes eight times as many nodes, so there even the L1 cache matters.
            nodes += lookup.grid->values.size() * (lookup.grid->cubic && lookup.grid->rank == 3 ? 8 : 1);
        }
        const std::size_t bytes = nodes * (spec_.float64 ? sizeof(PaddedNode<double>) : sizeof(PaddedNode<float>));
        return nodes > 0 && launch.steps >= fewestSteps && launch.range.count >= fewestParticles &&
               launch.extent.radius > 0 && !launch.again &&
               bytes > std::size_t(queue_.attribute(cudaDevAttrL2CacheSize));
    }

    /// A warp takes as long as its slowest thread.
    bool orderOfPacePays(const PushLaunch& launch) const {
        return spec_.choosesSteps() && launch.steps >= 64 && launch.range.count >= 1 << 14;
    }

    void pushSome(const ParticleStore& store, const PushLaunch& launch, ActiveList active, const Queue& queue,
                  Scratch& tables) {
        if (launch.splat != nullptr && !painter_) painter_ = kernels_.load(paintingKernelSource(spec_));
        const bool centres = launch.centres.theirPass;
        const LoadedKernel& kernel = launch.splat != nullptr ? *painter_ : centres ? *centrePusher_ : *pusher_;
        const KernelSpec& spec = centres ? centreSpec_ : spec_;
        const int blockSize = std::min(shape_.blockSize, kernel.traits().largestBlock());
        const Count mostBlocks = shape_.blocksPerMultiprocessor > 0 && launch.splat == nullptr
                                     ? Count(shape_.blocksPerMultiprocessor) * device_.multiprocessors
                                     : std::numeric_limits<int>::max();
        const Count threads = std::max(&queue == &queue_ ? launch.range.count : 0,
                                       warpThreads * std::min<Count>(launch.range.count, active.warps));
        const Count blocks = std::min((threads + blockSize - 1) / blockSize, mostBlocks);
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            PushArguments<Real> arguments =
                launch.arguments(spec, arrays, tables.upload(launch.tables<Real>()), deviceCounters(), log_.get());
            arguments.active = active;
            const auto field =
                mirrors_.fieldArgument<Real>(spec.field, launch.fixed, ProgramRole::Field, spec.interpreted);
            std::vector<const void*> parameters{&arguments, field.data()};
            const auto outlook =
                mirrors_.fieldArgument<Real>(spec.outlook, launch.outlookFixed, ProgramRole::Outlook, spec.interpreted);
            if (spec.choosesSteps()) parameters.push_back(outlook.data());
            if (launch.splat != nullptr) {
                const PainterArguments painter{*launch.splat, reinterpret_cast<DensityCell*>(launch.image->data())};
                parameters.push_back(&painter);
                return run(queue, kernel, blocks, blockSize, parameters);
            }
            std::vector<Wall<Real>> walls = launch.scaledWalls<Real>();
            for (Wall<Real>& wall : walls) mirrors_.moveOver(wall);
            if (!walls.empty()) parameters.push_back(walls.data());
            const std::vector<Tally<Real>> tallies = launch.observer.talliesIn<Real>();
            const auto observer =
                mirrors_.fieldArgument<Real>(spec.observer.program, launch.observer.fixed, ProgramRole::Observer);
            parameters.insert(parameters.end(), {tallies.data(), observer.data()});  // which a kernel may not take
            run(queue, kernel, blocks, blockSize, parameters);
        });
    }

    static void run(const Queue& queue, const LoadedKernel& kernel, Count blocks, int blockSize,
                    const std::vector<const void*>& arguments) {
        check(cudaLaunchKernel(kernel.traits().function(), dim3(blocks), dim3(blockSize),
                               const_cast<void**>(std::data(arguments)), 0, queue.use()),
              "launch a kernel");
    }

    Counters* deviceCounters() { return reinterpret_cast<Counters*>(counters_->data()); }

    CudaDevice device_;
    Queue queue_;
    Mirrors mirrors_{queue_};
    double float32Rate_ = 0;
    double float64Rate_ = 0;
    std::unique_ptr<Buffer> counters_ = makeDeviceBuffer(queue_, sizeof(Counters));
    std::unique_ptr<Buffer> log_;
    std::unique_ptr<Buffer> activeList_;
    std::optional<DevicePoisson> poisson_;
    Scratch scratch_{queue_}, chargePairs_{queue_};
    SideLane side_;
    KernelCache kernels_{queue_, device_.architecture};
    KernelSpec spec_, centreSpec_;
    std::shared_ptr<const LoadedKernel> pusher_;
    std::shared_ptr<const LoadedKernel> centrePusher_;  ///< the same, if the scene has no centres
    std::shared_ptr<const LoadedKernel> painter_;       ///< compiled when first wanted
    LaunchShape shape_;
    KernelWait wait_ = KernelWait::Always;
    int compilations_ = 0;
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend(int device) {
    return std::make_unique<CudaBackend>(device);
}

}  // namespace larmor
