#include "diagnostics/accuracy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernel/walls/wall_hits.h"
#include "simulation/quantile.h"
#include "support/text.h"

namespace larmor {
namespace {

/// The error falls to a quarter at half the step, so the difference between the two is 3/4 of it.
constexpr double errorPerDifference = 4.0 / 3;
constexpr double mostParticles = 0.9;

struct Pair {
    ParticleRecord run, finer;
};

/// Shares of the run at which the two are compared. At the end alone, a whole turn apart would look like no error.
constexpr std::array checkpoints{0.0137, 0.083, 0.211, 0.382, 0.547, 0.709, 0.863, 1.0};
using Comparison = std::array<std::vector<Pair>, checkpoints.size()>;

/// Every particle lives one life from step 0, so that the two runs have the same ones.
Scene trialScene(const AccuracyRequest& request, int refinement, Count particles) {
    Scene scene = withParticles(request.scene, particles);
    for (Source& source : scene.sources) {
        source.emitOver = {};
        source.respawn = false;
    }
    scene.run.dt = {fmt::format("{}", request.dt / refinement)};
    scene.run.steps = {std::to_string(std::min(request.steps * refinement, stepLimit))};
    scene.run.duration = {};
    scene.tallies.clear();
    // Where a particle stops is known only to a step, which is no error of its orbit.
    scene.run.stop = {};
    scene.run.precision = request.float64 || refinement > 1 ? Precision::Float64 : Precision::Float32;
    return scene;
}

Count affordableParticles(Simulation& simulation, Count steps) {
    constexpr double seconds = 2;
    const double operations = 3 * double(steps + 1) * simulation.stepCost();
    return Count(std::clamp(seconds * simulation.backend().operationsPerSecond(true) / operations / 4, 64.0, 20'000.0));
}

double distanceBetween(const Model& model, const Vec3d& a, const Vec3d& b) {
    const auto periodic = std::ranges::find(model.walls, WallAction::Periodic, &model::Wall::action);
    if (periodic == model.walls.end()) return length(a - b);
    return length(wrapped(*periodic, periodic->center + (a - b), Vec3d{}) - periodic->center);
}

void compare(const Simulation& simulation, const Comparison& comparison, Accuracy& accuracy) {
    const Model& model = simulation.model();
    for (const auto& [run, finer] : comparison.back()) {
        accuracy.lost += Count(isLost(run.status));
        accuracy.lostAtHalfStep += Count(isLost(finer.status));
        accuracy.changedFate += Count(isLost(run.status) != isLost(finer.status));
    }
    const auto worst = [&](ParticleRange range, const auto& measure) {
        return quantile(comparison, 1, [&](const std::vector<Pair>& pairs) {
            return quantile(std::span(pairs).subspan(range.first, range.count), mostParticles, measure);
        });
    };
    std::vector<Probe> places;
    for (const std::vector<Pair>& pairs : comparison) {
        for (const Pair& pair : pairs) places.push_back({pair.finer.state});
    }
    accuracy.extent = std::max(boundsOf(places).radius, simulation.plan().extent.radius);
    accuracy.positionError = errorPerDifference * worst({0, accuracy.particles}, [&](const Pair& pair) {
                                 return distanceBetween(model, pair.run.state.x, pair.finer.state.x);
                             });
    const auto energy = [&](const Vec3d& u) { return kineticEnergyPerMass(u, model.inverseC2()); };
    for (const Population& source : model.sources) {
        const ParticleRange own = source.spec.range;
        const double typical = worst(own, [](const Pair& p) { return length(p.finer.state.u); });
        if (typical == 0) continue;
        const double velocity = worst(own, [](const Pair& p) { return length(p.run.state.u - p.finer.state.u); });
        const double heat =
            worst(own, [&](const Pair& p) { return std::abs(energy(p.run.state.u) - energy(p.finer.state.u)); });
        accuracy.velocityError = std::max(accuracy.velocityError, errorPerDifference * velocity / typical);
        accuracy.energyError = std::max(accuracy.energyError, errorPerDifference * heat / energy({typical, 0, 0}));
    }
}

std::string verdictOn(const Accuracy& accuracy) {
    const double place = accuracy.positionError / accuracy.extent;
    if (place > 0.1) return "Do not believe single orbits at this step";
    if (accuracy.velocityError > 0.1) {
        return fmt::format("Believe {}where the particles are{}, but not the phase of their motion",
                           place > 0.01 ? "roughly " : "", accuracy.energyError < 0.01 ? " and their energies" : "");
    }
    return std::max({place, accuracy.velocityError, accuracy.energyError}) > 0.01 ? "Believe the orbits only roughly"
                                                                                  : "Believe the orbits";
}

std::string percent(double share) {
    return share < 1e-8   ? "0.000001%"
           : share >= 0.1 ? fmt::format("{:.0f}%", 100 * share)
                          : withPrefix(100 * share, "") + "%";
}

std::string sentenceFor(const Accuracy& accuracy, const Scene& scene, double time) {
    const double place = accuracy.positionError / accuracy.extent;
    std::string sentence = fmt::format(
        "{}: up to t = {}, {} right to {} ({} of the orbits' extent), to {} in velocity and to {} in energy",
        verdictOn(accuracy), withPrefix(time, scene.units == Units::Normalized ? "" : "s"),
        accuracy.particles == 1 ? "the particle is"
                                : fmt::format("nine in ten of {} are", counted(accuracy.particles, "sampled particle")),
        withPrefix(accuracy.positionError, scene.units == Units::Normalized ? "" : "m"), percent(place),
        percent(accuracy.velocityError), percent(accuracy.energyError));
    if (accuracy.lost + accuracy.lostAtHalfStep == 0) return sentence + ", and none is lost at either step.";
    const double lost = double(accuracy.lost) / double(accuracy.particles);
    const double shift = double(std::abs(accuracy.lost - accuracy.lostAtHalfStep));
    // Fates that change by chance cancel but for their square root.
    const double error =
        (errorPerDifference * shift + std::sqrt(double(accuracy.changedFate)) + 1) / double(accuracy.particles);
    return sentence +
           fmt::format(
               "; {}the step's own error in the lost fraction is {}about {:.2g} percentage points, at {:.1f}% of the "
               "sample.",
               std::ranges::any_of(scene.sources, [](const Source& s) { return s.respawn || !s.emitOver.text.empty(); })
                   ? "with all started at t = 0 and none respawned, "
                   : "",
               error > 0.1 * lost && shift > 1 ? "large, " : "", 100 * error, 100 * lost);
}

}  // namespace

Accuracy checkAccuracy(const AccuracyRequest& request, const ProgressCallback& progress) {
    Simulation simulation(trialScene(request, 1, 1), request.launch, Purpose::Numbers);
    Accuracy accuracy{std::min(buildModel(request.scene).particles(), affordableParticles(simulation, request.steps))};
    Comparison comparison;
    for (const int refinement : {1, 2}) {
        simulation.restart(trialScene(request, refinement, accuracy.particles));
        std::vector<ParticleRecord> records(accuracy.particles);
        for (std::size_t i = 0; i < checkpoints.size(); ++i) {
            const Count done = simulation.step();
            simulation.advance(refinement * std::llround(checkpoints[i] * double(request.steps)) - done,
                               [&](double steps) {
                                   if (progress)
                                       progress((refinement - 1 + (double(done) + steps) / double(request.steps)) / 3);
                               });
            simulation.read(0, records);
            comparison[i].resize(records.size());
            for (std::size_t id = 0; id < records.size(); ++id)
                (refinement == 1 ? comparison[i][id].run : comparison[i][id].finer) = records[id];
        }
    }
    compare(simulation, comparison, accuracy);
    accuracy.sentence = sentenceFor(accuracy, request.scene, request.dt * double(request.steps));
    return accuracy;
}

}  // namespace larmor
