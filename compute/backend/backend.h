#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "backend/buffer.h"
#include "backend/particle_layout.h"
#include "formula/program.h"
#include "kernel/births/sampling.h"
#include "kernel/charge/charge_grid.h"
#include "kernel/motion/launch.h"
#include "kernel/motion/pushers.h"
#include "kernel/picture/splat.h"
#include "kernel/tallies/observer.h"
#include "support/error.h"

namespace larmor {

struct ProcessKind;

constexpr int warpThreads = 32;

/// `threads`, rounded up to a multiple of a warp.
constexpr int wholeWarps(int threads) {
    return (threads + warpThreads - 1) / warpThreads * warpThreads;
}

/// How work is spread. None of it changes a result.
struct LaunchShape {
    int blockSize = 256;              ///< CUDA threads a block
    int blocksPerMultiprocessor = 0;  ///< 0: a thread for each particle
    int threads = 0;                  ///< CPU threads; 0: one for each core

    bool operator==(const LaunchShape&) const = default;
};

/// The program of some tallies, and of a condition to stop on.
struct ObserverCode {
    ProgramCode program;
    ObserverShape shape;

    bool isPresent() const { return !program.outputs.empty(); }
    bool operator==(const ObserverCode&) const = default;
};

/// What a push kernel is specialised for.
struct KernelSpec {
    ProgramCode field;
    bool float64 = false;
    bool relativistic = false;
    Pusher pusher = Pusher::Boris;
    bool events = false;  ///< particles may start, stop or meet a wall within a launch
    std::vector<WallShape> walls;
    std::vector<const ProcessKind*> processes;
    ObserverCode observer;
    bool ownTimes = false;        ///< each particle keeps its own; see kernel/motion/own_steps.h
    ProgramCode outlook;          ///< if it has no outputs, they take steps of dt
    bool bounces = false;         ///< a wall can make an outlook void
    bool loads = false;           ///< hits are summed on the faces of the walls
    ProgramCode centres, glance;  ///< the programs of guiding centres, if the scene has those
    bool wallsMeetCentres = false;
    bool centresTurn = false, centresKeepMomentum = false;
    bool mayPaint = false;     ///< so the kernel that draws as it steps is best compiled beside this one
    bool interpreted = false;  ///< `field` and `outlook` are data for the kernel, and no part of it
    bool ofCentres = false;    ///< they stand in place of `field` and `outlook`

    bool hasCentres() const { return !centres.outputs.empty(); }

    /// The kernel of their passes.
    KernelSpec forCentres() const {
        KernelSpec own = *this;
        own.field = std::exchange(own.centres, {});
        own.outlook = std::exchange(own.glance, {});
        own.ofCentres = true;
        return own;
    }

    bool choosesSteps() const { return !outlook.outputs.empty(); }

    /// Whether its legs are WatchedLegs from the start.
    bool isWatched() const { return events || !processes.empty(); }
    bool changesEnergy() const { return field.electric || !processes.empty(); }

    bool operator==(const KernelSpec&) const = default;
};

struct KernelInfo {
    int compilations = 0;  ///< by this back end, so far
    int threads = 0;       ///< CPU threads, or CUDA threads a block
    int registers = 0;     ///< CUDA only, like the occupancy
    double occupancy = 0;
    double deviceShare = 1;    ///< of the peak rate, at best: small or few blocks leave lanes idle
    bool interpreted = false;  ///< a slow stand-in runs, until the kernel is prepared again once it has compiled
};

/// Whether to wait for a new formula's kernel. The last two also ready a stand-in for the next edit.
enum class KernelWait { Always, ThisTime, IfNeeded };

/// Particles in a back end's memory.
struct ParticleStore {
    ParticleLayout layout;
    std::shared_ptr<Buffer> buffer;  ///< a program's array may keep it alive

    Buffer& memory() const {
        if (!buffer) throw Error("there was no memory left for the particles; choose a smaller count");
        return *buffer;
    }

    template <class Function>
    void visit(const Function& function) const {
        layout.visit(memory().data(), function);
    }
};

/// The hits that a back end holds until they are taken.
constexpr Count hitLogCapacity = 1 << 20;

/// The numbers that an ObserverCode needs for one source.
struct ObserverLaunch {
    std::span<const double> fixed;
    std::span<const double> timeTable;
    std::span<const Tally<double>> tallies;

    /// There is always one more, for a kernel's array cannot be empty.
    template <class Real>
    std::vector<Tally<Real>> talliesIn() const {
        std::vector<Tally<Real>> result(tallies.size() + 1);
        std::ranges::transform(tallies, result.begin(), [](const Tally<double>& tally) {
            Tally<Real> own{{}, tally.wall, tally.outside, tally.totals, tally.misses};
            for (int i = 0; const auto& [low, slope, bins] : tally.axes) own.axes[i++] = {Real(low), Real(slope), bins};
            return own;
        });
        return result;
    }
};

/// Some steps of some particles of one source.
struct PushLaunch {
    ParticleRange range;
    int steps;
    Count firstStep;
    Count sharedSteps = 0;
    double startTime;
    double dt;
    double stepShare = 1;  ///< that dt, over the usual one
    double lengthScale;
    double inverseC2;
    std::span<const double> fixed;
    std::span<const double> timeTable;
    std::span<const model::Wall> walls;
    ObserverLaunch observer{};
    OwnTimes own{};
    CentreRules centres{};
    unsigned long long seed = 0;
    std::span<const double> outlookFixed, outlookTimed;
    Count loggedEnd = 0;  ///< like the stride, as in HitLog
    bool respawn = false;
    bool again = false;
    Weigher weigher{};
    Count loggedStride = 1;
    bool sparse = false;  ///< so many take no part that it pays to list the others
    Sphere extent{};      ///< roughly where the particles are, for a back end that takes them in order of place
    /// If not null, the live particles are added to `image` as they end. Only for a kernel with no events.
    const SplatSpec* splat = nullptr;
    Buffer* image = nullptr;
    Deposit deposit{};
    double turn = 0;

    template <class Real>
    std::vector<Wall<Real>> scaledWalls() const {
        std::vector<Wall<Real>> result(walls.size());
        for (std::size_t i = 0; i < walls.size(); ++i) result[i] = scaled<Real>(walls[i], 1 / lengthScale);
        return result;
    }

    /// The field's time table, then the observer's, then the outlook's.
    template <class Real>
    std::vector<Real> tables() const {
        std::vector<Real> all;
        for (const auto table : {timeTable, observer.timeTable, outlookTimed})
            all.insert(all.end(), table.begin(), table.end());
        return all;
    }

    /// `table` is where the kernel finds the `tables`.
    template <class Real>
    PushArguments<Real> arguments(const KernelSpec& kernel, const ParticleArrays<Real>& arrays, const Real* table,
                                  Counters* counters, Buffer* log) const {
        PushArguments<Real> result{
            .arrays = arrays,
            .range = range,
            .constants = {Real(lengthScale), Real(1 / lengthScale), Real(dt / lengthScale), Real(inverseC2)},
            .steps = steps,
            .firstStep = firstStep,
            .sharedSteps = sharedSteps,
            .startTime = startTime,
            .dt = dt,
            .stepShare = stepShare,
            .timeTable = table,
            .observerTable = table + timeTable.size(),
            .outlookTable = table + timeTable.size() + observer.timeTable.size(),
            .own = own,
            .centres = centres,
            .seed = seed,
            .counters = counters,
            .weigher = weigher,
            .log = {log != nullptr ? reinterpret_cast<Hit*>(log->data()) : nullptr, hitLogCapacity, loggedEnd,
                    loggedStride},
            .respawn = respawn,
            .again = again,
            .deposit = deposit,
            .turn = turn};
        // No lease may end in the launch, and the run may not double in length.
        const auto first = std::uint64_t(own.sinceEpoch), last = first + steps;
        if (!again && own.start == 0 && own.horizon == steps && std::bit_width(first) == std::bit_width(last))
            result.own.leastLease = int(std::bit_width((first - 1) ^ (last - 1))) - 2;
        if (kernel.field.isConstant() && !kernel.relativistic && !kernel.ownTimes) {
            result.constantKick = UniformKick<Real>::in(interpret<Real>(kernel.field, {}, fixed, {}));
            result.shears = Shears<Real>::in(interpret<double>(kernel.field, {}, fixed, {}), steps);
        }
        return result;
    }
};

/// Field code that does not depend on time, with its coefficients.
struct FrozenProgram {
    ProgramCode code;
    std::vector<double> fixed;
};

/// The births of some particles of one source.
struct BirthLaunch {
    const SourceSpec& source;
    ParticleRange range;
    const FrozenProgram* field;  ///< as kernel/births/birth.h asks; null if the source needs none
    bool again;                  ///< only of the spent
};

/// Some particles of one source, to be tallied as they are now.
struct SnapshotLaunch {
    ParticleRange range;
    const ObserverCode& code;
    ObserverLaunch observer;
    int slotCount;  ///< of all the tallies
    double lengthScale;
    Weigher weigher;
    unsigned char* shades;  ///< if not null, nothing is summed, and this takes the first weight of each particle
};

/// The same as Backend::writeFalls, on the host.
inline void writeFallsTo(Grid& map, const float* potential) {
    const GridShape shape{map.nodes[0], map.nodes[1], map.nodes[2]};
    for (int i = 0; i < shape.size(); ++i) map.values[i] = convert<double>(fallAt(potential, shape, i));
}

using DensityHistogram = std::array<unsigned, densityBins>;

/// A place to compute: the CPU, or one CUDA device. Work may be queued; whatever returns a result waits for it.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// "cpu" or "cuda".
    virtual std::string name() const = 0;
    bool isCuda() const { return name() == "cuda"; }
    virtual std::string device() const = 0;
    virtual double freeBytes() const = 0;

    /// A rough peak of multiply-adds a second, for keeping launches short.
    virtual double operationsPerSecond(bool float64) const = 0;

    virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
    virtual void clear(Buffer& buffer, std::size_t bytes) = 0;

    /// Where kernels can read `bytes` of the host's that never change, for as long as those live.
    virtual const void* mirror(const std::shared_ptr<const void>& host, std::size_t bytes) = 0;

    /// Computes in an OpenGL buffer of the current context. Throws, with the reason, if it cannot.
    virtual std::unique_ptr<Buffer> borrow(unsigned openGlBuffer) = 0;

    /// Readies the kernel for push(), compiling only if it is new. If this throws, the last kernel stays.
    virtual KernelInfo prepare(const KernelSpec& kernel, const LaunchShape& shape, KernelWait wait) = 0;

    virtual void create(const ParticleStore& store, const BirthLaunch& launch) = 0;
    virtual void push(const ParticleStore& store, const PushLaunch& launch) = 0;
    virtual void finish() = 0;

    /// Calls `rest`, which pushes the `centres`, of which `count` are now full orbits. A back end may take those aside,
    /// and give them further turns as `orbits` and as centres meanwhile. That changes no result.
    virtual void pushAside(const ParticleStore& /*store*/, const PushLaunch& /*centres*/, const PushLaunch& /*orbits*/,
                           Count /*count*/, const std::function<void()>& rest) {
        rest();
    }

    /// The time that this back end takes over what `work` gives it: by CUDA events, or by the clock.
    virtual double secondsOf(const std::function<void()>& work) = 0;

    virtual Counters counters() = 0;
    virtual void setCounters(const Counters& counters) = 0;

    /// Empties the log, in no particular order. The counters say beforehand how many did not fit.
    virtual std::vector<Hit> takeHits() = 0;

    /// Enters each live particle once in every tally.
    virtual void tally(const ParticleStore& store, const SnapshotLaunch& launch) = 0;

    /// Adds the charge of some particles to the sums at a grid's nodes.
    virtual void depositCharge(const ParticleStore& store, ParticleRange range, const ChargeDeposit<double>& deposit,
                               Buffer& sums) = 0;

    /// From the grid of that `number` among the sums, to the grid of floats of that number among the potentials.
    virtual void solvePoisson(const PoissonProblem& problem, int number, Buffer& sums, Buffer& potentials) = 0;

    /// Rewrites the copy of a map that its kernels read, with the `fallAt` each node of one of those potentials.
    virtual void writeFalls(int number, Buffer& potentials, const std::shared_ptr<Grid>& map, bool float64) = 0;

    /// Reads particles first, first + stride, ...
    virtual void gather(const ParticleStore& store, Count first, Count stride, std::span<ParticleRecord> records) = 0;

    void clearImage(Buffer& image, int cells) { clear(image, cells * sizeof(DensityCell)); }
    virtual void splat(const ParticleStore& store, ParticleRange range, const SplatSpec& spec, Buffer& image) = 0;
    virtual DensityHistogram histogram(Buffer& image, int cells) = 0;
    virtual PickKey pick(const ParticleStore& store, ParticleRange range, const PickSpec& click) = 0;
};

}  // namespace larmor
