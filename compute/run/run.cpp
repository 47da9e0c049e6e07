#include "run/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "diagnostics/tally_ranges.h"
#include "output/load_file.h"
#include "output/table_file.h"
#include "support/interrupt.h"
#include "support/progress_bar.h"
#include "support/text.h"

namespace larmor {
namespace {

LaunchSettings launchOf(const RunOptions& options) {
    LaunchSettings launch = options.launch;
    launch.resumable = !options.checkpoint.empty();
    return launch;
}

}  // namespace

void tell(const Communicator& ranks, const std::string& line) {
    if (ranks.leads()) fmt::print(stderr, "{}\n", line);
}

Run::Run(const Scene& scene, const RunOptions& options)
    : options_(options),
      files_(scene, options),
      own_(std::in_place, scene, launchOf(options), Purpose::Numbers),
      simulation_(*own_) {
    checkRanks();
    options.checkpoint.empty() ? openFiles() : startFromCheckpoint();
}

Run::Run(Simulation& simulation, const RunOptions& options, RunListener listener)
    : options_(options), files_(simulation.scene(), options), simulation_(simulation) {
    if (listener.snapshots) output_.emplace(simulation, options.choice, std::move(listener.snapshots));
    if (!listener.plots && !options.measure && simulation.scene().tallies.empty()) {
        simulation.logHits(simulation.model().particles(), listener.hits);
        return;
    }
    diagnostics_.emplace(simulation, listener.hits);
    diagnostics_->follow(listener.plots);
}

/// Each rank has planned for itself.
void Run::checkRanks() {
    const Plan& plan = simulation_.plan();
    const std::array own{plan.dt, double(plan.steps), double(simulation_.model().particles()),
                         double(!simulation_.backend().isCuda())};
    for (const auto& other : simulation_.ranks().gather(std::vector<std::array<double, 4>>{own})) {
        if (other.back() != own.back()) throw Error("some ranks have a GPU and some have none; choose a --backend");
        if (other != own)
            throw Error("the ranks disagree about dt, the steps or the count; give all one scene, with its dt");
    }
}

void Run::openFiles() {
    const bool resumable = !options_.checkpoint.empty();
    if (!options_.output.empty()) {
        const Count steps = simulation_.plan().steps;
        const Count snapshots = options_.every ? (steps + *options_.every - 1) / *options_.every + 1 : 1;
        output_.emplace(simulation_, options_.output, options_.choice, snapshots,
                        resumable ? std::optional(saved_.output) : std::nullopt);
    }
    const bool tables = !options_.tables.empty();
    if (tables && simulation_.ranks().leads()) {
        std::error_code error;
        std::filesystem::create_directories(options_.tables, error);
        if (error) throw InputError({options_.tables}, "cannot make this folder: " + error.message());
        hits_.emplace(files_.hitsTable(), simulation_, RowValues(simulation_, true, true),
                      resumable ? std::optional(saved_.hits) : std::nullopt);
    }
    if (!tables && !options_.measure) return;
    const auto writeHits = [this](std::span<const Hit> hits) {
        if (hits_) hits_->writeHits(hits);
    };
    diagnostics_.emplace(simulation_, tables ? writeHits : HitSink());
    diagnostics_->follow(tables);
}

void Run::runToEnd(const std::function<void(double)>& progress) {
    const Count steps = std::max(simulation_.plan().steps, simulation_.step());
    // A few reviews on the way, at steps where a launch ends anyway.
    constexpr Count reviews = 16;
    constexpr Count samples = 500;
    const Count reviewEvery = (steps / reviews / simulation_.stepsPerLaunch() + 1) * simulation_.stepsPerLaunch();
    const Count snapshotEvery = options_.every.value_or(stepLimit);
    const Count samplePeriod = std::min(snapshotEvery, steps / samples + 1);
    // A sample can be run again by itself only if it has no past but the scene's, and feels no other particle.
    const bool ratesApart = (own_ || simulation_.step() == 0) && !simulation_.model().spaceCharge;
    const bool stopsToSample = diagnostics_ && (diagnostics_->hasPlots() || (diagnostics_->hasRates() && !ratesApart));
    const Count sampleEvery = stopsToSample ? samplePeriod : stepLimit;
    const auto untilNext = [&](Count period) { return period - simulation_.step() % period; };

    if (!options_.tables.empty() && simulation_.step() == 0)
        chooseTallyRanges(simulation_, [&] {
            if (options_.checkpoint.empty()) stopIfInterrupted();
        });
    simulation_.advance(0);  // a resumed run may end later within its last step
    for (bool allEnded = false;;) {
        const Count start = simulation_.step();
        const auto report = [&](double done) {
            // With checkpoints, an interruption waits for the launch to end.
            if (options_.checkpoint.empty()) stopIfInterrupted();
            progress((double(start) + done) / double(std::max<Count>(steps, 1)));
        };
        if (start == steps || start % reviewEvery == 0 || simulation_.canLose()) allEnded = simulation_.allEnded();
        const bool last = start == steps || allEnded;
        checkpointIfDue(last);
        if (last || start % reviewEvery == 0) simulation_.review();
        if (diagnostics_ && (last || start % sampleEvery == 0)) diagnostics_->sample();
        if (diagnostics_ && last && options_.measure) diagnostics_->measureEveryParticle([&] { report(0); });
        if (diagnostics_ && last && ratesApart) diagnostics_->measureRatesApart(samplePeriod, [&] { report(0); });
        if (output_ && (last || (options_.every && start % snapshotEvery == 0)))
            output_->writeSnapshot([&](double /*share*/) { report(0); });
        if (last) return;

        report(0);
        const Stopwatch stopwatch;
        const Count toOutput = std::min({steps - start, untilNext(snapshotEvery), untilNext(sampleEvery)});
        const Count toPause = std::min({toOutput, untilNext(reviewEvery),
                                        options_.checkpoint.empty() ? stepLimit : simulation_.stepsToLaunchEnd()});
        simulation_.advance(toPause, report, toOutput - toPause);
        simulation_.ranks().sum(0);  // the slowest rank's time is the job's
        saved_.pushSeconds += stopwatch.seconds();
    }
}

void Run::saveTables() {
    for (const std::string& name : plotNamesOf(simulation_.scene())) {
        const Table table = diagnostics_->tableOf(name);  // every rank takes part
        if (!hits_) continue;
        saveWholeFile(files_.table(name), csvOf(table));
        if (!table.note.empty()) fmt::print(stderr, "note: {}.csv: {}\n", name, table.note);
    }
    for (std::size_t wall = 0; wall < simulation_.model().walls.size(); ++wall) {
        const WallLoad load = simulation_.loads()->read(wall);
        if (hits_ && load.faces.mesh) saveLoad(files_.load(simulation_.scene(), wall), load);
    }
    if (hits_) hits_->commit();  // last, since its lock guards the others
}

void Run::execute(const std::string& prefix, const std::function<void(double)>& progress) {
    const auto warn = [&](const std::string& warning) { tell(simulation_.ranks(), "warning: " + prefix + warning); };
    const std::vector<std::string> expected = simulation_.warnings();
    std::ranges::for_each(expected, warn);
    try {
        ProgressBar bar;
        runToEnd(progress ? progress : std::bind_front(&ProgressBar::show, &bar));
    } catch (const Interrupted&) {
        const std::string kept = !options_.checkpoint.empty() ? "add --resume to go on from " + options_.checkpoint
                                 : output_                    ? output_->abandon()
                                                              : "nothing was written";
        throw Error(fmt::format("{}interrupted at step {} of {}, so the run is incomplete; {}", prefix,
                                withSeparators(simulation_.step()), withSeparators(simulation_.plan().steps), kept));
    }
    if (output_) output_->commit();
    if (!options_.tables.empty()) saveTables();
    files_.release();
    for (const std::string& warning : simulation_.warnings()) {
        // The same warning with other figures starts with the same words.
        const auto same = [&](const std::string& earlier) { return earlier.starts_with(warning.substr(0, 25)); };
        if (std::ranges::none_of(expected, same)) warn(warning);
    }
}

}  // namespace larmor
