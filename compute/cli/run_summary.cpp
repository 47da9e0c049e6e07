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

/// One that ends on a wall may well have been meant to, so it is not called lost.
std::string fateOfTheLost(const JsonValue& summary, Simulation& simulation) {
    const Counters counters = simulation.counters();
    if (counters.absorbed == 0 || summary["lost"] != counters.absorbed) return "lost";
    std::vector<std::string> names;
    for (std::size_t i = 0; i < simulation.model().walls.size(); ++i) {
        if (simulation.model().walls[i].action == WallAction::Absorb && counters.hits[i] > 0)
            names.push_back(summary["walls"][i]["name"]);
    }
    return names.size() == 1 ? fmt::format("ended on \"{}\"", names[0]) : "ended on walls";
}

std::string inPercent(const LostFraction& fraction, const Model& model) {
    return fmt::format(" ({:.4g}% ± {:.2g}%{})", 100 * fraction.value, 100 * fraction.error,
                       model.weighted() ? " by weight" : "");
}

std::string pushRateText(double rate) {
    return rate >= 1e8 ? withPrefix(rate / 1e9, "") + " G pushes/s" : withPrefix(rate / 1e6, "") + " M pushes/s";
}

/// Empty unless the wall took some of the lost particles, but not all.
std::string shareOfWall(std::size_t wall, const JsonValue& summary, Simulation& simulation) {
    const Model& model = simulation.model();
    const JsonValue& hits = summary["walls"][wall]["hits"];
    if (model.walls[wall].action != WallAction::Absorb || summary["respawned"] > 0 || hits == 0 ||
        hits == summary["lost"])
        return "";
    return inPercent(LostFraction::on(wall, simulation), model);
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
    const std::vector<Reading> readings = run.readings();  // every rank takes part
    if (!run.simulation().ranks().leads()) return;
    for (const Reading& reading : readings) {
        fmt::print(stream, "{}{}: {}{}{}\n", prefix, reading.name, shown(reading),
                   reading.sample > 0 ? ", from a sample of " + withSeparators(reading.sample) : "",
                   std::isfinite(reading.theory) ? "; theory " + shown(reading.theory, reading.unit) : "");
    }
}

void printSummary(const JsonValue& summary, Run& run) {
    Simulation& simulation = run.simulation();
    const char* second = simulation.model().normalized ? "" : "s";
    fmt::print("{}, {} of {}, to t = {}; {} {}", counted(summary["particles"], "particle"),
               counted(simulation.step(), "step"), withPrefix(simulation.plan().dt, second),
               withPrefix(simulation.time(), second), withSeparators(summary["lost"]),
               fateOfTheLost(summary, simulation));
    if (summary["lost"] > 0)
        fmt::print("{}", inPercent({summary["lost_fraction"], summary["lost_fraction_error"]}, simulation.model()));
    if (summary["stopped"] > 0) fmt::print(", {} stopped", withSeparators(summary["stopped"]));
    if (summary["waiting"] > 0) fmt::print(", and {} not yet emitted", withSeparators(summary["waiting"]));
    fmt::print("{}\n", simulation.step() < simulation.plan().steps ? ", so the run stopped early" : "");
    fmt::print("{} in {} on {} ({}){}: {}\n", withPrefix(run.pushSeconds(), "s"), std::string(summary["precision"]),
               simulation.backend().device(), simulation.backend().name(),
               summary["ranks"] > 1 ? ", " + counted(summary["ranks"], "rank") : "",
               pushRateText(summary["pushes_per_second"]));
    for (std::size_t i = 0; const JsonValue& wall : summary["walls"])
        fmt::print("{}: {}{}{}\n", std::string(wall["name"]), counted(wall["hits"], "hit"),
                   shareOfWall(i++, summary, simulation), loadText(wall, simulation.model().normalized));
    if (summary["left_map"] > 0) fmt::print("{} left a field's map\n", counted(summary["left_map"], "particle"));
    if (summary.contains("to_full_orbit")) {
        fmt::print("Guiding centres became full orbits {}, and returned {}\n",
                   counted(summary["to_full_orbit"], "time"), counted(summary["to_guiding_centre"], "time"));
    }
    printReadings(run, stdout, "");
    if (summary.contains("accuracy")) fmt::print("{}\n", std::string(summary["accuracy"]["sentence"]));
}

}  // namespace larmor
