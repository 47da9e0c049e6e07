#include "diagnostics/accuracy.h"

#include <algorithm>
#include <cmath>

#include "diagnostics/accuracy_text.h"
#include "diagnostics/map_resolution.h"
#include "kernel/walls/wall_hits.h"
#include "simulation/quantile.h"

namespace larmor {
namespace {

/// Steps this much shorter leave 1/64 of the error.
constexpr int refinement = 8;
constexpr double mostParticles = 0.9;

struct Pair {
    ParticleRecord run, finer;
    double weight = 1;
};

/// Shares of the run at which the two are compared. At the end alone, a whole turn apart would look like no error.
constexpr std::array checkpoints{0.0137, 0.083, 0.211, 0.382, 0.547, 0.709, 0.863, 1.0};
using Comparison = std::array<std::vector<Pair>, checkpoints.size()>;

/// No particle respawns, so that the two runs have the same ones.
Scene trialScene(const AccuracyRequest& request, bool reference, Count particles) {
    Scene scene = withParticles(request.scene, particles);
    for (Source& source : scene.sources) source.respawn = false;
    scene.run.trial = {request.dt, reference ? refinement : 1, reference && scene.run.hasSetDt()};
    scene.run.steps = {std::to_string(request.steps)};
    scene.run.duration = {};
    scene.tallies.clear();
    // Where a particle stops is known only to a step, which is no error of its orbit.
    scene.run.stop = {};
    scene.run.precision = request.float64 || reference ? Precision::Float64 : Precision::Float32;
    return scene;
}

/// Of the values that are numbers.
template <class Measure>
double weightedQuantile(std::span<const Pair> pairs, const Measure& measure) {
    std::vector<std::pair<double, double>> values;
    double total = 0;
    for (const Pair& pair : pairs) {
        if (const double value = measure(pair); !std::isnan(value))
            total += values.emplace_back(value, pair.weight).second;
    }
    std::ranges::sort(values);
    for (double below = 0; const auto& [value, weight] : values) {
        below += weight;
        if (below >= mostParticles * total) return value;
    }
    return 0;
}

Count affordableParticles(Simulation& simulation, Count steps) {
    constexpr double seconds = 4;
    const double operations = (1 + refinement) * double(steps + 1) * simulation.stepCost();
    return Count(std::clamp(seconds * simulation.backend().operationsPerSecond(true) / operations / 4, 64.0, 20'000.0));
}

double distanceBetween(const Model& model, const Vec3d& a, const Vec3d& b) {
    const auto periodic = std::ranges::find(model.walls, WallAction::Periodic, &model::Wall::action);
    if (periodic == model.walls.end()) return length(a - b);
    return length(wrapped(*periodic, periodic->center + (a - b), Vec3d{}) - periodic->center);
}

void compareFates(std::span<const Pair> pairs, Accuracy& accuracy) {
    double total = 0, lost = 0, shift = 0, changed = 0, arrived = 0, mean = 0, variance = 0;
    const auto arrives = [](const Pair& pair) { return pair.run.wall >= 0 && pair.run.wall == pair.finer.wall; };
    for (const Pair& pair : pairs) {
        const int inRun = int(isLost(pair.run.status)), inReference = int(isLost(pair.finer.status));
        accuracy.lost += inRun;
        accuracy.lostInReference += inReference;
        total += pair.weight;
        lost += pair.weight * inRun;
        shift += pair.weight * (inRun - inReference);
        changed += std::pow(pair.weight * (inRun - inReference), 2);
        if (!arrives(pair) || pair.weight == 0) continue;
        ++accuracy.arrivals;
        arrived += pair.weight;
        const double late = pair.finer.lossTime - mean;
        mean += late * pair.weight / arrived;
        variance += pair.weight * late * (pair.finer.lossTime - mean);
    }
    accuracy.lostFraction = lost / total;
    // Fates that change by chance cancel but for their square root.
    accuracy.lostFractionError = (std::abs(shift) + std::sqrt(changed)) / total + 1 / double(pairs.size());
    if (accuracy.arrivals == 0) return;
    accuracy.arrivalSpread = std::sqrt(variance / arrived);
    accuracy.arrivalError = weightedQuantile(pairs, [&](const Pair& pair) {
        return arrives(pair) ? std::abs(pair.run.lossTime - pair.finer.lossTime) : NAN;
    });
}

/// The id in the `whole` scene of a particle of its sample.
Count idIn(const Model& whole, const Population& sampled, Count id) {
    const ParticleRange all = whole.sources[sampled.spec.index].spec.range, few = sampled.spec.range;
    if (!sampled.file) return all.first + (id - few.first);
    const Count rows = sampled.spec.listing.rows;
    return all.first + std::min((RowChoice{few, rows}(id)*all.count + rows - 1) / rows, all.count - 1);
}

void compare(const Simulation& simulation, const Comparison& comparison, Accuracy& accuracy) {
    const Model& model = simulation.model();
    const auto worst = [&](ParticleRange range, const auto& measure) {
        return quantile(comparison, 1, [&](const std::vector<Pair>& pairs) {
            return weightedQuantile(std::span(pairs).subspan(range.first, range.count), measure);
        });
    };
    const auto apart = [&](const Pair& pair) { return distanceBetween(model, pair.run.state.x, pair.finer.state.x); };
    std::vector<Probe> places;
    for (const std::vector<Pair>& pairs : comparison) {
        for (const Pair& pair : pairs) places.push_back({pair.finer.state});
        const auto farthest = std::ranges::max_element(pairs, {}, apart);
        if (!(apart(*farthest) > accuracy.worstPositionError)) continue;
        accuracy.worstPositionError = apart(*farthest);
        accuracy.worstParticle = farthest - pairs.begin();
    }
    accuracy.extent = std::max(boundsOf(places).radius, simulation.plan().extent.radius);
    accuracy.positionError = worst({0, accuracy.particles}, apart);
    accuracy.mapError = interpolationError(model, places, simulation.time());
    const auto energy = [&](const Vec3d& u) { return kineticEnergyPerMass(u, model.inverseC2()); };
    for (const Population& source : model.sources) {
        const ParticleRange own = source.spec.range;
        const double typical = worst(own, [](const Pair& p) { return length(p.finer.state.u); });
        if (typical == 0) continue;
        // A guiding centre's gyrophase means nothing.
        const double velocity = worst(own, [&](const Pair& p) {
            return model.guidingCentres ? std::abs(length(p.run.state.u) - length(p.finer.state.u))
                                        : length(p.run.state.u - p.finer.state.u);
        });
        const double heat =
            worst(own, [&](const Pair& p) { return std::abs(energy(p.run.state.u) - energy(p.finer.state.u)); });
        accuracy.velocityError = std::max(accuracy.velocityError, velocity / typical);
        accuracy.energyError = std::max(accuracy.energyError, heat / energy({typical, 0, 0}));
    }
}

}  // namespace

Accuracy checkAccuracy(const AccuracyRequest& request, const ProgressCallback& progress) {
    const Model whole = buildModel(request.scene);
    Simulation simulation(trialScene(request, false, 1), request.launch, Purpose::Numbers);
    Accuracy accuracy{std::min(whole.particles(), affordableParticles(simulation, request.steps))};
    Comparison comparison;
    for (const bool reference : {false, true}) {
        simulation.restart(trialScene(request, reference, accuracy.particles));
        std::vector<ParticleRecord> records(accuracy.particles);
        for (std::size_t i = 0; i < checkpoints.size(); ++i) {
            const Count done = simulation.step();
            simulation.advance(std::llround(checkpoints[i] * double(request.steps)) - done, [&](double steps) {
                const double share = (double(done) + steps) / double(request.steps);
                if (progress) progress((reference ? 1 + refinement * share : share) / (1 + refinement));
            });
            simulation.read(0, records);
            comparison[i].resize(records.size());
            for (Count id = 0; Pair& pair : comparison[i]) {
                (reference ? pair.finer : pair.run) = records[id];
                pair.weight = simulation.sourceOf(id).weightOf(id);
                ++id;
            }
        }
    }
    compareFates(comparison.back(), accuracy);
    compare(simulation, comparison, accuracy);
    accuracy.worstParticle = idIn(whole, simulation.sourceOf(accuracy.worstParticle), accuracy.worstParticle);
    accuracy.sentence = describe(accuracy, request.scene, whole.startTime + request.dt * double(request.steps));
    return accuracy;
}

}  // namespace larmor
