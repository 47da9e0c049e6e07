#include <algorithm>
#include <cmath>

#include "lab/studies/jobs.h"
#include "lab/studies/scene_cases.h"
#include "lab/wording.h"
#include "simulation/observatory.h"
#include "simulation/quantile.h"
#include "simulation/simulation.h"
#include "support/stopwatch.h"

namespace larmor::lab {
namespace {

/// One row's job, and its checks.
class JobRun {
public:
    JobRun(const Scene& scene, const LaunchSettings& launch) : simulation(scene, launch, Purpose::Numbers) {}

    Count steps() const { return simulation.plan().steps; }

    double secondsToEnd(const std::function<void()>& poll) {
        constexpr Count opening = 32, compared = 16;  // too few steps for chaos to part two orbits
        const auto progress = [&](double /*steps*/) { poll(); };
        return wallSecondsOf([&] {
            simulation.advance(std::min(opening, steps()), progress);
            early_.resize(std::min(compared, simulation.model().particles()));
            simulation.read(0, early_);
            earlySpan_ = simulation.time() - simulation.model().startTime;
            simulation.advance(steps() - simulation.step(), progress);
        });
    }

    /// Fills in the figures, and says what is wrong with them, if anything.
    std::string check(Row& row, bool builtIn) {
        if (simulation.step() < steps() && !simulation.allEnded()) return "the run did not reach its end";
        const Model& model = simulation.model();
        const Counters total = simulation.counters();
        row.pushes = simulation.pushes();
        row.figures["lost_fraction"] =
            simulation.weights().weightOf(total.losses.particles, total.losses.weight) / simulation.weights().total;
        const auto failed = total.losses.particles - total.absorbed - total.losses.offMap;
        if (double(failed) > model.tolerance * double(row.size))
            return fmt::format("{} ended as not finite, or with too many steps", failed);
        if (model.processes.empty() && !model.spaceCharge) compareOpening(row);
        if (!simulation.kernelSpec().changesEnergy()) measureInvariants(row);
        // The zero of a canonical momentum is arbitrary, so only a known scene's can be judged by its relative error.
        const double inMomentum = builtIn ? 10 : HUGE_VAL;
        for (const auto& [name, tolerances] :
             {std::pair("position_error", 10.0), {"energy_error", 1.0}, {"momentum_error", inMomentum}}) {
            if (const double limit = tolerances * model.tolerance;
                row.figures.contains(name) && row.figures[name] > limit)
                return fmt::format("{} is {:.2g}, and the limit is {:g}", name, row.figures[name], limit);
        }
        return "";
    }

    Simulation simulation;

private:
    /// The median distance from the same particles on the CPU, in float64 at a tighter tolerance, over their path.
    void compareOpening(Row& row) const {
        const Model& model = simulation.model();
        if (earlySpan_ == 0) return;
        Scene few = withParticles(simulation.scene(), std::ssize(early_));
        few.run.precision = Precision::Float64;
        few.run.steps = {};
        few.run.duration = {fmt::format("{}", earlySpan_)};
        few.run.tolerance = {fmt::format("{}", std::max(model.tolerance / 100, 1e-12))};
        Simulation reference(few, {.backend = BackendChoice::Cpu, .shape = {.threads = 1}}, Purpose::Numbers);
        reference.advance(reference.plan().steps);
        std::vector<ParticleRecord> exact(early_.size());
        reference.read(0, exact);
        std::vector<double> errors;
        for (Count id = 0; id < std::ssize(exact); ++id) {
            // With fewer particles, some sources give other ones.
            const Birth birth = simulation.birthOf(id), twin = reference.birthOf(id);
            if (birth.state.x != twin.state.x || birth.state.u != twin.state.u || birth.time != twin.time ||
                reference.sourceOf(id).spec.index != simulation.sourceOf(id).spec.index ||
                reference.model().startTime != model.startTime || exact[id].status != Status::Alive)
                continue;
            const auto speedOf = [&](const Particle<double>& p) { return length(velocity(p.u, model.inverseC2())); };
            const double path = std::max(speedOf(birth.state), speedOf(exact[id].state)) * std::abs(earlySpan_);
            if (path > 0) errors.push_back(length(early_[id].state.x - exact[id].state.x) / path);
        }
        if (!errors.empty()) row.figures["position_error"] = quantile(errors, 0.5, std::identity());
    }

    /// The change since birth that nine in ten of a sample of the live particles stay below, over the mean size.
    void measureInvariants(Row& row) {
        constexpr Count sampled = 4096;
        std::vector<ParticleRecord> ends(std::min(sampled, row.size));
        const Count stride = row.size / std::ssize(ends);
        simulation.read(0, ends, stride);
        Observatory observatory(simulation.model(), simulation.plan());
        const bool absorbing = std::ranges::all_of(
            simulation.model().walls, [](const model::Wall& wall) { return wall.action == WallAction::Absorb; });
        std::map<std::string, std::vector<double>> changes;
        std::map<std::string, double> sizes;
        for (Count i = 0; i < std::ssize(ends); ++i) {
            if (ends[i].status != Status::Alive) continue;
            const Population& source = simulation.sourceOf(i * stride);
            const Birth birth =
                simulation.birthOf(i * stride, source.respawn ? std::optional(ends[i].life) : std::nullopt);
            const Observation first = observatory.observe(source, birth.state, birth.time),
                              last = observatory.observe(source, ends[i].state, simulation.time());
            const auto add = [&](const char* name, Observable what) {
                changes[name].push_back(std::abs(last[what] - first[what]));
                sizes[name] += std::abs(first[what]);
            };
            add("energy_error", Observable::Energy);
            if (absorbing) add("momentum_error", Observable::CanonicalMomentum);
        }
        for (const auto& [name, values] : changes) {
            if (const double mean = sizes[name] / double(values.size()); mean > 0)  // not a number with no symmetry
                row.figures[name] = quantile(values, 0.9, std::identity()) / mean;
        }
    }

    std::vector<ParticleRecord> early_;
    double earlySpan_ = 0;
};

class WholeJobs final : public Problem {
public:
    WholeJobs(const Workbench& bench, std::vector<WholeJob> jobs) : bench_(bench), jobs_(std::move(jobs)) {}

    Job job(const Variant& variant, Row& row) override {
        run_.reset();
        const WholeJob& chosen = *std::ranges::find(jobs_, row.part, &WholeJob::name);
        row.float64 = variant.name.ends_with("float64");
        if (row.float64) lostInFloat64_.reset();
        const Stopwatch stopwatch;
        Scene scene = withParticles(chosen.load(), row.size);
        scene.run.precision = row.float64 ? Precision::Float64 : Precision::Float32;
        if (row.steps > 0) {
            scene.run.steps = {std::to_string(row.steps)};
            scene.run.duration = {};
        }
        LaunchSettings launch{row.cuda ? BackendChoice::Cuda : BackendChoice::Cpu, bench_.device};
        launch.shape.threads = variant.runs == Runs::AllCores ? bench_.cores.threads() : 1;
        Simulation& simulation = run_.emplace(scene, launch).simulation;
        row.figures["start_seconds"] = stopwatch.seconds();
        describeLaunch(simulation, row);
        row.footprint = double(simulation.store().layout.bytes());
        if (const std::string& problem = simulation.plan().scaling.float32Problem; !row.float64 && !problem.empty()) {
            row.skipped = "float32 cannot hold this scene: " + problem;
        } else if (chosen.builtIn()) {
            constexpr double shareOfPeak = 0.25, limit = 60;  // seconds
            const double operations = double(row.size) * double(run_->steps()) * simulation.stepCost();
            row.skipped =
                whyTooLong(operations / shareOfPeak / simulation.backend().operationsPerSecond(row.float64), limit);
        }
        return {.reset = [] {},
                .check =
                    [this, &row, &chosen] {
                        const std::string mismatch = run_->check(row, chosen.builtIn());
                        return mismatch.empty() ? compareLosses(row) : mismatch;
                    },
                .sample = [this](int /*runs*/, const std::function<void()>& poll) { return run_->secondsToEnd(poll); },
                .once = true};
    }

private:
    /// A float32 row comes straight after its float64 one.
    std::string compareLosses(const Row& row) {
        const double lost = row.figures.at("lost_fraction");
        if (row.float64) lostInFloat64_ = lost;
        if (!lostInFloat64_) return "";
        const double mean = (lost + *lostInFloat64_) / 2;
        const double error = std::sqrt(2 * mean * std::abs(1 - mean) / run_->simulation.weights().effectiveCount);
        if (std::abs(lost - *lostInFloat64_) <= 4 * error) return "";
        return fmt::format("{}% are lost, but {}% in float64", ratio(100 * lost), ratio(100 * *lostInFloat64_));
    }

    const Workbench& bench_;
    std::vector<WholeJob> jobs_;
    std::optional<JobRun> run_;
    std::optional<double> lostInFloat64_;
};

}  // namespace

std::unique_ptr<Problem> makeJobsProblem(const Workbench& bench, const std::vector<WholeJob>& jobs) {
    return std::make_unique<WholeJobs>(bench, jobs);
}

}  // namespace larmor::lab
