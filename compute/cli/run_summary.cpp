#include "cli/run_summary.h"

#include <fmt/format.h>

#include "cli/import_notes.h"
#include "cli/load_summary.h"
#include "diagnostics/accuracy.h"
#include "scene/walls.h"
#include "support/interrupt.h"
#include "support/progress_bar.h"
#include "support/text.h"

namespace larmor {
namespace {

JsonValue accuracyOf(Simulation& simulation, const RunOptions& options, const std::function<void(double)>& progress) {
    ProgressBar bar;
    try {
        AccuracyRequest request{simulation.scene(), options.launch, simulation.plan().dt, simulation.plan().steps,
                                simulation.float64()};
        request.launch.ranks = &alone;
        const Accuracy accuracy = checkAccuracy(request, [&](double share) {
            stopIfInterrupted();
            progress ? progress(share) : bar.show(share);
        });
        return {{"sentence", accuracy.sentence},
                {"particles", accuracy.particles},
                {"position_error", accuracy.positionError},
                {"velocity_error", accuracy.velocityError},
                {"energy_error", accuracy.energyError},
                {"lost", accuracy.lost},
                {"lost_at_half_step", accuracy.lostInReference},
                {"worst_particle", accuracy.worstParticle},
                {"worst_position_error", accuracy.worstPositionError},
                {"arrival_error", accuracy.arrivalError},
                {"map_error", accuracy.mapError ? JsonValue(*accuracy.mapError) : JsonValue()}};
    } catch (const Interrupted&) {
        throw Error("interrupted while checking the accuracy; the run itself is complete");
    }
}

}  // namespace

JsonValue summaryOf(Run& run, const RunOptions& options, const std::function<void(double)>& progress) {
    Simulation& simulation = run.simulation();
    const Count particles = simulation.model().particles();
    const Count lost = simulation.lost();
    const Counters counters = simulation.counters();
    const LostFraction fraction = LostFraction::of(simulation);
    JsonValue result{{"backend", simulation.backend().name()},
                     {"device", simulation.backend().device()},
                     {"precision", simulation.float64() ? "float64" : "float32"},
                     {"particles", particles},
                     {"alive", particles - simulation.ended() - simulation.waiting()},
                     {"lost", lost},
                     {"steps", simulation.step()},
                     {"dt", simulation.plan().dt},
                     {"time", simulation.time()},
                     {"push_seconds", run.pushSeconds()},
                     {"pushes_per_second", run.pushSeconds() > 0 ? simulation.pushes() / run.pushSeconds() : 0},
                     {"warnings", simulation.warnings()},
                     {"lost_fraction", fraction.value},
                     {"lost_fraction_error", fraction.error},
                     {"waiting", simulation.waiting()},
                     {"stopped", counters.stopped},
                     {"respawned", counters.respawned},
                     {"walls", JsonValue::array()},
                     {"measures", JsonValue::array()},
                     {"left_map", counters.losses.offMap + counters.respawnedOffMap},
                     {"weight", simulation.weights().total},
                     {"ranks", simulation.ranks().size()},
                     {"imports", importsAsJson(simulation.scene(), simulation.model())}};
    if (simulation.model().guidingCentres) {
        result["to_full_orbit"] = counters.becameOrbits;
        result["to_guiding_centre"] = counters.becameCentres;
    }
    const std::optional<Electrodes>& electrodes = simulation.model().electrodes;
    if (electrodes) result["electrode_error"] = electrodes->solved->solution.error();
    for (std::size_t i = 0; i < simulation.scene().walls.size(); ++i) {
        const double weight = simulation.weights().weightOf(counters.hits[i], counters.hitWeights[i]);
        result["walls"].push_back({{"name", labelOf(simulation.scene().walls[i], i)},
                                   {"hits", counters.hits[i]},
                                   {"weight", weight},
                                   {"fraction", weight / simulation.weights().total}});
        result["walls"].back().update(loadSummaryOf(simulation, i));
        if (const auto capacitance =
                electrodes && !simulation.model().normalized ? electrodes->capacitanceOf(i) : std::nullopt)
            result["walls"].back()["capacitance"] = *capacitance;
    }
    for (const auto& [name, unit, measured, theory, error, sample] : run.readings()) {
        result["measures"].push_back({{"name", name},
                                      {"measured", measured},
                                      {"theory", theory},
                                      {"unit", unit},
                                      {"error", error},
                                      {"sample", sample > 0 ? JsonValue(sample) : JsonValue()}});
    }
    if (options.checkAccuracy && simulation.ranks().leads())
        result["accuracy"] = accuracyOf(simulation, options, progress);
    return result;
}

void printReadings(Run& run, std::FILE* stream, const std::string& prefix) {
    if (!run.simulation().ranks().leads()) return;
    for (const Reading& reading : run.readings()) {
        fmt::print(stream, "{}{}: {}{}{}\n", prefix, reading.name, shown(reading),
                   reading.sample > 0 ? ", from a sample of " + withSeparators(reading.sample) : "",
                   std::isfinite(reading.theory) ? "; theory " + shown(reading.theory, reading.unit) : "");
    }
}

void printSummary(const JsonValue& summary, Run& run) {
    Simulation& simulation = run.simulation();
    const char* second = simulation.model().normalized ? "" : "s";
    fmt::print("{}, {} of {}, to t = {}; {} lost", counted(summary["particles"], "particle"),
               counted(simulation.step(), "step"), withPrefix(simulation.plan().dt, second),
               withPrefix(simulation.time(), second), withSeparators(summary["lost"]));
    if (summary["lost"] > 0)
        fmt::print(" ({:.4g}% ± {:.2g}%{})", 100 * double(summary["lost_fraction"]),
                   100 * double(summary["lost_fraction_error"]), simulation.model().weighted() ? " by weight" : "");
    if (summary["stopped"] > 0) fmt::print(", {} stopped", withSeparators(summary["stopped"]));
    if (summary["waiting"] > 0) fmt::print(", and {} not yet emitted", withSeparators(summary["waiting"]));
    fmt::print("{}\n", simulation.step() < simulation.plan().steps ? ", so the run stopped early" : "");
    fmt::print("{} in {} on {} ({}){}: {} G pushes/s\n", withPrefix(run.pushSeconds(), "s"),
               std::string(summary["precision"]), simulation.backend().device(), simulation.backend().name(),
               summary["ranks"] > 1 ? ", " + counted(summary["ranks"], "rank") : "",
               withPrefix(double(summary["pushes_per_second"]) / 1e9, ""));
    for (const JsonValue& wall : summary["walls"])
        fmt::print("{}: {}{}\n", std::string(wall["name"]), counted(wall["hits"], "hit"),
                   loadText(wall, simulation.model().normalized));
    if (summary["left_map"] > 0) fmt::print("{} left a field's map\n", counted(summary["left_map"], "particle"));
    if (summary.contains("to_full_orbit")) {
        fmt::print("Guiding centres became full orbits {}, and returned {}\n",
                   counted(summary["to_full_orbit"], "time"), counted(summary["to_guiding_centre"], "time"));
    }
    printReadings(run, stdout, "");
    if (summary.contains("accuracy")) fmt::print("{}\n", std::string(summary["accuracy"]["sentence"]));
}

}  // namespace larmor
