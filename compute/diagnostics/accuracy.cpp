#include "diagnostics/accuracy.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "diagnostics/accuracy_text.h"
#include "diagnostics/map_resolution.h"
#include "kernel/walls/wall_hits.h"
#include "scene/flows.h"
#include "simulation/field_sampler.h"
#include "simulation/quantile.h"

namespace larmor {
namespace {

/// Steps this much shorter leave 1/64 of the error.
constexpr int refinement = 8;
constexpr double mostParticles = 0.9;

struct Pair {
    ParticleRecord run, finer;
    double weight = 1;
    std::size_t source = 0;
};

/// Shares of the run at which the two are compared. At the end alone, a whole turn apart would look like no error.
constexpr std::array checkpoints{0.0137, 0.083, 0.211, 0.382, 0.547, 0.709, 0.863, 1.0};
using Comparison = std::array<std::vector<Pair>, checkpoints.size()>;

enum class TrialSteps : unsigned char { AsTheRun, Finer, FinerThanDt };

/// No particle respawns, so that the two runs have the same ones. None collides, since other steps would draw other
/// random numbers, and part the orbits however right both were.
Scene trialScene(const AccuracyRequest& request, TrialSteps steps, Count particles) {
    const bool reference = steps != TrialSteps::AsTheRun;
    Scene scene = withParticles(request.scene, particles);
    for (Source& source : scene.sources) {
        source.respawn = false;
        // With space charge, such a flow lasts for the duration, which is cleared below.
        if (scene.run.spaceCharge && statesFlow(source) && source.emitOver.text.empty())
            source.emitOver = scene.run.duration;
    }
    scene.processes.clear();
    scene.measures.clear();
    scene.diagnostics = {};
    scene.run.trial = {request.dt, reference ? refinement : 1, steps == TrialSteps::FinerThanDt};
    scene.run.steps = {std::to_string(request.steps)};
    scene.run.duration = {};
    scene.tallies.clear();
    // Where a particle stops is known only to a step, which is no error of its orbit.
    scene.run.stop = {};
    scene.run.precision = request.float64 || reference ? Precision::Float64 : Precision::Float32;
    return scene;
}

template <class Measure>
double boundOfMost(std::span<const Pair> pairs, const Measure& measure) {
    return weightedQuantile(pairs, mostParticles, measure, &Pair::weight);
}

/// Sends one sample through the run and through its reference.
class AccuracyTrial {
public:
    explicit AccuracyTrial(const AccuracyRequest& request)
        : request_(request),
          simulation_(trialScene(request, TrialSteps::AsTheRun, 1), request.launch, Purpose::Numbers),
          finer_(request.scene.run.hasSetDt() ? TrialSteps::FinerThanDt : TrialSteps::Finer),
          pushesEach_((1 + refinement) * double(request.steps)) {}

    void take(Count particles, const ProgressCallback& progress) {
        const auto within = [&](double from, double to) {
            return [=](double share) { progress(std::lerp(from, to, share)); };
        };
        constexpr double runsShare = 1.0 / (1 + refinement);
        const double own = follow(TrialSteps::AsTheRun, particles, within(0, runsShare));
        double finer = follow(finer_, particles, within(runsShare, 1));
        // Where only edges limit the steps, a tighter tolerance takes the very same ones, and would prove nothing.
        if (finer < 1.5 * own && std::exchange(finer_, TrialSteps::FinerThanDt) != TrialSteps::FinerThanDt)
            finer = follow(finer_, particles, within(1, 1));
        pushesEach_ = (own + finer) / double(particles);
    }

    /// In a few seconds, going by the steps that the last sample took, or else by dt.
    Count affordableParticles() {
        constexpr double seconds = 4, achievedShare = 0.25, most = 20'000;
        const double operations = seconds * achievedShare * simulation_.backend().operationsPerSecond(true);
        return Count(std::min(operations / ((pushesEach_ + 1) * simulation_.stepCost()), most));
    }

    const Simulation& simulation() const { return simulation_; }
    const Comparison& comparison() const { return comparison_; }

private:
    /// Returns the pushes that it took.
    double follow(TrialSteps steps, Count particles, const ProgressCallback& progress) {
        simulation_.restart(trialScene(request_, steps, particles));
        std::vector<ParticleRecord> records(particles);
        for (std::size_t i = 0; i < checkpoints.size(); ++i) {
            const Count done = simulation_.step();
            simulation_.advance(std::llround(checkpoints[i] * double(request_.steps)) - done,
                                [&](double more) { progress((double(done) + more) / double(request_.steps)); });
            simulation_.read(0, records);
            comparison_[i].resize(records.size());
            for (Count id = 0; Pair& pair : comparison_[i]) {
                (steps == TrialSteps::AsTheRun ? pair.run : pair.finer) = records[id];
                pair.weight = simulation_.sourceOf(id).weightOf(id);
                pair.source = simulation_.sourceOf(id).spec.index;
                ++id;
            }
        }
        return simulation_.pushes();
    }

    const AccuracyRequest& request_;
    Simulation simulation_;
    TrialSteps finer_;
    Comparison comparison_;
    double pushesEach_;
};

double distanceBetween(const Model& model, const Vec3d& a, const Vec3d& b) {
    const auto periodic = std::ranges::find(model.walls, WallAction::Periodic, &model::Wall::action);
    if (periodic == model.walls.end()) return length(a - b);
    return length(wrapped(*periodic, periodic->center + (a - b), Vec3d{}) - periodic->center);
}

template <class Fate>
Accuracy::Share shareWith(const Fate& fate, std::span<const Pair> pairs) {
    double total = 0, share = 0, shift = 0, changed = 0;
    for (const Pair& pair : pairs) {
        const int inRun = int(fate(pair.run)), inReference = int(fate(pair.finer));
        total += pair.weight;
        share += pair.weight * inRun;
        shift += pair.weight * (inRun - inReference);
        changed += std::pow(pair.weight * (inRun - inReference), 2);
    }
    // Fates that change by chance cancel but for their square root.
    return {share / total, (std::abs(shift) + std::sqrt(changed)) / total + 1 / double(pairs.size()), changed > 0};
}

void compareFates(std::span<const Pair> pairs, Accuracy& accuracy) {
    std::set<int> walls;
    for (const Pair& pair : pairs) {
        accuracy.lost += Count(isLost(pair.run.status));
        accuracy.lostInReference += Count(isLost(pair.finer.status));
        walls.insert({pair.run.wall, pair.finer.wall});
    }
    accuracy.lostFraction = shareWith([](const ParticleRecord& record) { return isLost(record.status); }, pairs);
    walls.erase(-1);
    if (walls.size() < 2) return;
    for (const int wall : walls) {
        const Accuracy::Share share =
            shareWith([&](const ParticleRecord& record) { return record.wall == wall; }, pairs);
        if (!share.differs || share.error <= accuracy.wallFraction.error) continue;
        accuracy.leastSureWall = std::size_t(wall);
        accuracy.wallFraction = share;
    }
}

void compareArrivals(std::span<const Pair> pairs, Accuracy& accuracy) {
    struct Group {
        double weight = 0, mean = 0;
    };
    std::map<std::pair<std::size_t, int>, Group> groups;  // by source and wall
    double arrived = 0, variance = 0;
    const auto arrives = [](const Pair& pair) { return pair.run.wall >= 0 && pair.run.wall == pair.finer.wall; };
    for (const Pair& pair : pairs) {
        if (!arrives(pair) || pair.weight == 0) continue;
        ++accuracy.arrivals;
        arrived += pair.weight;
        Group& group = groups[{pair.source, pair.finer.wall}];
        const double flight = pair.finer.lossTime - pair.finer.life.start, late = flight - group.mean;
        group.weight += pair.weight;
        group.mean += late * pair.weight / group.weight;
        variance += pair.weight * late * (flight - group.mean);
    }
    if (accuracy.arrivals == 0) return;
    accuracy.arrivalSpread = std::sqrt(std::max(variance, 0.0) / arrived);
    accuracy.arrivalError = boundOfMost(pairs, [&](const Pair& pair) {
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
            return boundOfMost(std::span(pairs).subspan(range.first, range.count), measure);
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
    FieldSampler sampler(model);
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
        const double parallel = worst(own, [&](const Pair& p) {
            const Vec3d miss = p.run.state.u - p.finer.state.u,
                        b = sampler.at(p.finer.state.x, simulation.time()).magnetic;
            return length(b) > 0 ? std::abs(dot(miss, unit(b))) : length(miss);
        });
        accuracy.parallelError = std::max(accuracy.parallelError, parallel / typical);
        accuracy.energyError = std::max(accuracy.energyError, heat / energy({typical, 0, 0}));
    }
}

}  // namespace

Accuracy checkAccuracy(const AccuracyRequest& request, const ProgressCallback& progress) {
    const Model whole = buildModel(request.scene);
    const ProgressCallback report = progress ? progress : [](double /*share*/) {};
    constexpr Count fewest = 64;
    AccuracyTrial trial(request);
    // Only a trial tells how many steps the reference will take. With space charge, a small one would cost as much.
    const Count first = whole.spaceCharge ? std::max(trial.affordableParticles(), fewest) : fewest;
    Accuracy accuracy{std::min(whole.particles(), first)};
    const bool isLast = whole.spaceCharge || whole.particles() <= fewest;
    trial.take(accuracy.particles, [&](double share) { report(isLast ? share : share / 2); });
    if (const Count affordable = trial.affordableParticles(); !isLast && affordable > 2 * fewest) {
        accuracy.particles = std::min(whole.particles(), affordable);
        trial.take(accuracy.particles, [&](double share) { report((1 + share) / 2); });
    }
    const Simulation& simulation = trial.simulation();
    compareFates(trial.comparison().back(), accuracy);
    compareArrivals(trial.comparison().back(), accuracy);
    compare(simulation, trial.comparison(), accuracy);
    accuracy.worstParticle = idIn(whole, simulation.sourceOf(accuracy.worstParticle), accuracy.worstParticle);
    accuracy.sentence = describe(accuracy, request.scene, whole.startTime + request.dt * double(request.steps));
    return accuracy;
}

}  // namespace larmor
