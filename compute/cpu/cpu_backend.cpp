#include "cpu/cpu_backend.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "cpu/block_snapshot.h"
#include "cpu/host.h"
#include "cpu/simd_push.h"
#include "kernel/births/birth.h"
#include "solvers/open_poisson.h"
#include "support/error.h"
#include "support/stopwatch.h"

namespace larmor {
namespace {

class HostBuffer final : public Buffer {
public:
    explicit HostBuffer(std::size_t bytes)
        : memory_(static_cast<std::byte*>(std::aligned_alloc(64, (bytes | 63) + 1))) {
        if (!memory_) throw Error(fmt::format("the system would not give {:.3g} GB of memory", double(bytes) / 1e9));
    }

    std::byte* data() override { return memory_.get(); }

    void copyOut(void* destination, std::size_t offset, std::size_t bytes) override {
        std::memcpy(destination, memory_.get() + offset, bytes);
    }

    void copyIn(const void* source, std::size_t offset, std::size_t bytes) override {
        std::memcpy(memory_.get() + offset, source, bytes);
    }

private:
    struct Free {
        void operator()(std::byte* memory) const { std::free(memory); }
    };

    std::unique_ptr<std::byte, Free> memory_;
};

struct SharedImage {
    DensityCell* cells;

    void add(int cell, DensityCell value) const {
        std::atomic_ref(cells[cell]).fetch_add(value, std::memory_order_relaxed);
    }

    void raiseHigh(int cell, unsigned value) const {
        const std::atomic_ref target(cells[cell]);
        DensityCell seen = target.load(std::memory_order_relaxed);
        while (seen >> 32 < value && !target.compare_exchange_weak(seen, DensityCell(value) << 32 | unsigned(seen))) {
        }
    }
};

class CpuBackend final : public Backend {
public:
    std::string name() const override { return "cpu"; }
    std::string device() const override { return cpuName(); }
    double freeBytes() const override { return availableHostBytes(); }

    double operationsPerSecond(bool float64) const override {
        return (float64 ? 1e10 : 2e10) * arena_.max_concurrency();
    }

    std::unique_ptr<Buffer> allocate(std::size_t bytes) override { return makeHostBuffer(bytes); }

    void clear(Buffer& buffer, std::size_t bytes) override { std::memset(buffer.data(), 0, bytes); }

    const void* mirror(const std::shared_ptr<const void>& host, std::size_t /*bytes*/) override { return host.get(); }

    std::unique_ptr<Buffer> borrow(unsigned /*openGlBuffer*/) override {
        throw Error("the CPU back end keeps particles in main memory");
    }

    KernelInfo prepare(const KernelSpec& kernel, const LaunchShape& shape, KernelWait /*wait*/) override {
        if (!kernel_ || kernel != kernel_->spec) {
            kernel_.emplace(kernel);
            ++compilations_;
        }
        const int threads = cpuThreadsFor(shape.threads);
        if (threads != arena_.max_concurrency()) {
            arena_.terminate();
            arena_.initialize(threads);
        }
        return {compilations_, threads};
    }

    void create(const ParticleStore& store, const BirthLaunch& launch) override {
        const FrozenProgram none;
        const FrozenProgram& frozen = launch.field != nullptr ? *launch.field : none;
        store.visit([&](const auto& arrays) {
            inParallel(launch.range, 1024, [&](ParticleRange part) {
                const Interpreter<double> field(frozen.code, frozen.fixed);
                for (Count id = part.first; id < part.end(); ++id)
                    createParticle(arrays, launch.source, id, launch.again, field);
            });
        });
    }

    void push(const ParticleStore& store, const PushLaunch& launch) override {
        if (launch.loggedEnd > launch.range.first && !log_) log_ = makeHostBuffer(hitLogCapacity * sizeof(Hit));
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            const std::vector<Real> table = launch.tables<Real>();
            const BlockJob<Real> whole(*kernel_, launch,
                                       launch.arguments(kernel_->spec, arrays, table.data(), &counters_, log_.get()));
            inParallel(launch.range, Row<Real>::size, [&](ParticleRange part) {
                BlockJob<Real> job = whole;
                job.arguments.range = part;
                pushBlocks(job);
            });
        });
        if (launch.splat != nullptr) splat(store, launch.range, *launch.splat, *launch.image);
    }

    void finish() override {}
    double secondsOf(const std::function<void()>& work) override { return wallSecondsOf(work); }
    Counters counters() override { return counters_; }
    void setCounters(const Counters& counters) override { counters_ = counters; }

    std::vector<Hit> takeHits() override {
        std::vector<Hit> hits(std::min(Count(std::exchange(counters_.logged, 0)), hitLogCapacity));
        if (!hits.empty()) log_->copyOut(hits.data(), 0, hits.size() * sizeof(Hit));
        return hits;
    }

    void tally(const ParticleStore& store, const SnapshotLaunch& launch) override {
        const BlockProgram program(launch.code.program);
        store.visit([&](const auto& arrays) {
            inParallel(launch.range, 1 << 14, [&](ParticleRange part) { tallyBlocks(arrays, part, launch, program); });
        });
    }

    void depositCharge(const ParticleStore& store, ParticleRange range, const ChargeDeposit<double>& deposit,
                       Buffer& sums) override {
        store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
            const ChargeDeposit<Real> own = deposit.as<Real>();
            inParallel(range, 1 << 14, [&](ParticleRange part) {
                for (Count id = part.first; id < part.end(); ++id)
                    own.add(arrays, id, reinterpret_cast<unsigned long long*>(sums.data()));
            });
        });
    }

    void solvePoisson(const PoissonProblem& problem, int number, Buffer& sums, Buffer& potentials) override {
        const std::ptrdiff_t first = std::ptrdiff_t(number) * problem.shape.size();
        arena_.execute([&] {
            poisson_.solve(problem, reinterpret_cast<const unsigned long long*>(sums.data()) + first,
                           reinterpret_cast<float*>(potentials.data()) + first);
        });
    }

    void writeFalls(int number, Buffer& potentials, const std::shared_ptr<Grid>& map, bool /*float64*/) override {
        writeFallsTo(*map, reinterpret_cast<const float*>(potentials.data()) + number * map->values.size());
    }

    void gather(const ParticleStore& store, Count first, Count stride, std::span<ParticleRecord> records) override {
        store.visit([&](const auto& arrays) {
            for (Count i = 0; i < std::ssize(records); ++i) records[i] = arrays.record(first + i * stride);
        });
    }

    void splat(const ParticleStore& store, ParticleRange range, const SplatSpec& spec, Buffer& image) override {
        const SharedImage shared{reinterpret_cast<DensityCell*>(image.data())};
        store.visit([&](const auto& arrays) {
            inParallel(range, 4096,
                       [&](ParticleRange part) { larmor::splat(arrays, part.first, part.end(), 1, spec, shared); });
        });
    }

    DensityHistogram histogram(Buffer& image, int cells) override {
        DensityHistogram bins{};
        for (const DensityCell cell : std::span(reinterpret_cast<const DensityCell*>(image.data()), cells)) {
            if (cell != 0) ++bins[densityBin(unsigned(cell))];
        }
        return bins;
    }

    PickKey pick(const ParticleStore& store, ParticleRange range, const PickSpec& click) override {
        PickKey least = nothingPicked;
        store.visit([&](const auto& arrays) { least = nearestTo(click, arrays, range.first, range.end(), 1); });
        return least;
    }

private:
    /// Splits a range among the threads, at multiples of `unit` particles.
    template <class Function>
    void inParallel(ParticleRange range, Count unit, const Function& function) {
        const tbb::blocked_range<Count> units(0, (range.count + unit - 1) / unit);
        arena_.execute([&] {
            tbb::parallel_for(units, [&](const tbb::blocked_range<Count>& part) {
                const Count first = range.first + part.begin() * unit;
                function(ParticleRange{first, std::min(Count(part.size()) * unit, range.end() - first)});
            });
        });
    }

    tbb::task_arena arena_{cpuCores()};
    std::optional<BlockKernel> kernel_;
    int compilations_ = 0;
    Counters counters_{};
    OpenPoisson poisson_;
    std::unique_ptr<Buffer> log_;
};

}  // namespace

std::unique_ptr<Buffer> makeHostBuffer(std::size_t bytes) {
    return std::make_unique<HostBuffer>(bytes);
}

std::unique_ptr<Backend> makeCpuBackend() {
    return std::make_unique<CpuBackend>();
}

}  // namespace larmor
