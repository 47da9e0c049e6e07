#include "lab/studies/boris_problem.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "lab/cpu_loops.h"
#include "lab/studies/answers.h"
#include "scene/loader.h"
#include "simulation/simulation.h"

namespace larmor::lab {
namespace {

// Those of the scene.
constexpr double dt = 1e-3;
constexpr Vec3d electric{10, 0.1, 0.1};
constexpr Vec3d magnetic{0.1, 0.1, 10};

/// Where a Boris mover takes a particle that starts at rest, in closed form: it drifts at E×B/B², falls freely along B,
/// and turns about the drift by 2·atan(ωΔt/2) a step.
class ExpectedEnd {
public:
    /// A mover that drifts only after each kick ends half a drift beyond one that drifts half before.
    ExpectedEnd(Count steps, bool kicksFirst) {
        const double omega = length(magnetic);
        const Vec3d along = (1 / omega) * magnetic;
        const Vec3d drift = (1 / omega) * cross(electric, along);
        const Vec3d across = cross(drift, along);
        const Vec3d fall = dot(electric, along) * along;
        const double time = double(steps) * dt;
        const double angle = double(steps) * 2 * std::atan(omega * dt / 2);
        end_.u = (1 - std::cos(angle)) * drift - std::sin(angle) * across + time * fall;
        end_.x =
            (time - std::sin(angle) / omega) * drift + (std::cos(angle) - 1) / omega * across + time * time / 2 * fall;
        if (kicksFirst) end_.x = end_.x + dt / 2 * end_.u;
        // Each step may round by a few float32 ulps, all the same way.
        const double rounding = 2e-7 * double(steps + 4);
        const double fastest = std::min(2 * length(drift), time * length(electric)) + time * length(fall);
        speedTolerance_ = rounding * fastest;
        placeTolerance_ = rounding * fastest * time;
    }

    bool matches(const Particle<double>& p) const {
        const Vec3d off = p.x - end_.x;
        const Vec3d slip = p.u - end_.u;
        return dot(off, off) <= placeTolerance_ * placeTolerance_ &&
               dot(slip, slip) <= speedTolerance_ * speedTolerance_;
    }

    std::string mismatchOf(Count number, const Particle<double>& p) const {
        const auto text = [](const Particle<double>& own) {
            return fmt::format("({:.5g}, {:.5g}, {:.5g}) with v = ({:.5g}, {:.5g}, {:.5g})", own.x.x, own.x.y, own.x.z,
                               own.u.x, own.u.y, own.u.z);
        };
        return fmt::format("particle {} is at {}, and should be at {}", number, text(p), text(end_));
    }

private:
    Particle<double> end_{};
    double speedTolerance_;
    double placeTolerance_;
};

/// A trial, of a share below 1, has fewer steps, and below one step, fewer particles.
BorisProblem partOf(const Row& row, double share) {
    const Vec3<float> e = convert<float>(electric);
    const Vec3<float> b = convert<float>(magnetic);
    const double steps = share * double(row.steps);
    const Count particles = steps < 1 ? shareOf(row.size, steps) : row.size;
    return {particles, std::max(1, int(steps)), float(dt), e.x, e.y, e.z, b.x, b.y, b.z};
}

class CrossedFields final : public Problem {
public:
    CrossedFields(const Workbench& bench, const Row& row)
        : bench_(bench), padded_(paddedRows(row.size)), state_(bench, 8 * padded_) {}

    Job job(const Variant& variant, Row& row) override {
        if (variant.name == "larmor") return larmorJob(row);
        Job job{.reset = [this, cuda = row.cuda] { state_.fill(0, cuda); }};
        if (variant.name == "cpu-naive") return onCpu(job, row, scalarLoops.boris);
        if (!row.cuda) return onCpu(job, row, simdLoops().boris);
        job.kernel = &variant.kernelOn(*bench_.gpu);
        job.kernel->preferL1(variant.name == "prefer-l1");
        if (variant.name == "constant-pointers") {
            const auto arrays = arraysAt<StructOfArrays>(state_.device());
            bench_.gpu->copy(job.kernel->variable("constantArrays"), arrays.data(), sizeof arrays);
            job.queue = [&row, kernel = job.kernel](double share) { kernel->launch(row.launch, partOf(row, share)); };
            job.check = checkOf<StructOfArrays>(row);
            return job;
        }
        if (!variant.interleaved) return onGpu<StructOfArrays>(job, row);
        // float3 and float4 lie in memory as these two structs do.
        return variant.padded ? onGpu<ArrayOfStructs<Aligned>>(job, row) : onGpu<ArrayOfStructs<Packed>>(job, row);
    }

private:
    /// The positions and the velocities.
    template <class Layout>
    std::array<Layout, 2> arraysAt(float* memory) const {
        return {Layout::over(memory, padded_), Layout::over(memory + 4 * padded_, padded_)};
    }

    template <class Layout>
    std::function<std::string()> checkOf(const Row& row) const {
        return [this, &row] {
            if (row.cuda) state_.download();
            const ExpectedEnd expected(row.steps, true);
            const auto at = [arrays = arraysAt<Layout>(state_.host())](Count i) {
                const auto& [x, v] = arrays;
                return Particle<double>{{x.x(i), x.y(i), x.z(i)}, {v.x(i), v.y(i), v.z(i)}};
            };
            return bench_.firstMismatch(
                row.size, [&](Count i) { return expected.matches(at(i)); },
                [&](Count i) { return expected.mismatchOf(i, at(i)); });
        };
    }

    template <class Layout>
    Job onCpu(Job job, const Row& row, BorisLoop<Layout> loop) const {
        job.loop = [loop, arrays = arraysAt<Layout>(state_.host()), problem = partOf(row, 1)](Count first, Count last) {
            loop(arrays[0], arrays[1], problem, first, last);
        };
        job.items = row.size;
        job.unit = 128;
        job.check = checkOf<Layout>(row);
        return job;
    }

    template <class Layout>
    Job onGpu(Job job, const Row& row) const {
        job.queue = [&row, kernel = job.kernel, arrays = arraysAt<Layout>(state_.device())](double share) {
            kernel->launch(row.launch, arrays[0], arrays[1], partOf(row, share));
        };
        job.check = checkOf<Layout>(row);
        return job;
    }

    /// The ordinary Simulation, as `larmor run` drives it.
    Job larmorJob(Row& row) {
        if (row.size == 0) {
            row.skipped = "a scene needs at least one particle";
            return {};
        }
        Machine machine;
        bench_.gpu->describe(machine);
        const LaunchShape shape{int(row.launch.block.x), int(row.launch.grid.x / machine.multiprocessors)};
        const LaunchSettings launch{BackendChoice::Cuda, bench_.device, shape, int(row.steps)};
        if (!simulation_) simulation_.emplace(crossedFields(row.size), launch, Purpose::Numbers);
        Simulation& simulation = *simulation_;
        simulation.setLaunch(launch);
        row.launch.grid.x = std::min(row.launch.grid.x, launchCovering(row.size, shape.blockSize).grid.x);
        row.skipped = whyTooLong(row.operations / simulation.kernel().deviceShare /
                                 simulation.backend().operationsPerSecond(false));
        row.registers = simulation.kernel().registers;
        row.occupancy = simulation.kernel().occupancy;
        return {.reset = [&] { simulation.restart(simulation.scene()); },
                .check = [&] { return mismatchIn(simulation, ExpectedEnd(row.steps, false)); },
                .sample =
                    [&](int runs, const std::function<void()>& poll) {
                        return simulation.backend().secondsOf(
                            [&] { simulation.advance(runs * row.steps, [&](double) { poll(); }); });
                    }};
    }

    static std::string mismatchIn(Simulation& simulation, const ExpectedEnd& expected) {
        const Count particles = simulation.model().particles();
        std::vector<ParticleRecord> records;
        for (Count first = 0; first < particles; first += std::ssize(records)) {
            records.resize(std::min<Count>(1 << 16, particles - first));
            simulation.read(first, records);
            for (Count i = 0; i < std::ssize(records); ++i) {
                if (!expected.matches(records[i].state)) return expected.mismatchOf(first + i, records[i].state);
            }
        }
        return "";
    }

    const Workbench& bench_;
    Count padded_;
    Array state_;
    std::optional<Simulation> simulation_;
};

}  // namespace

Scene crossedFields(Count particles) {
    return loadBuiltInScene("crossed-fields", {"run.precision=float32", "source.0.count=" + std::to_string(particles)});
}

std::unique_ptr<Problem> makeBorisProblem(const Workbench& bench, const Row& row) {
    return makeProblem<CrossedFields>(bench, row);
}

}  // namespace larmor::lab
