#include "simulation/rounding_trial.h"

#include <algorithm>

#include "simulation/simulation.h"

namespace larmor {

bool float32WouldPay(double operations, double float32Rate, double float64Rate) {
    constexpr double shortestRun = 2;  // seconds; the trial takes about one
    return float32Rate >= 8 * float64Rate && operations / float64Rate > shortestRun;
}

double float32ErrorOf(const Scene& scene, const LaunchSettings& launch) {
    constexpr Count particles = 128, fewest = 16, mostSteps = 2048;
    if (scene.run.spaceCharge) return HUGE_VAL;
    Scene few = withParticles(scene, particles);
    for (Source& source : few.sources) std::tie(source.emitOver, source.respawn) = std::pair(Entry(), false);
    few.run.precision = Precision::Float64;
    Simulation exact(few, {.backend = BackendChoice::Cpu, .shape = {.threads = launch.shape.threads}},
                     Purpose::Numbers);
    const Model& model = exact.model();
    const Count whole = exact.plan().steps, steps = std::min(whole, mostSteps);
    const bool changes =
        std::ranges::any_of(model.field.roots(), [&](NodeId id) { return model.field.graph[id].usesTime; });
    if (!exact.plan().scaling.float32Problem.empty() || (changes && steps < whole)) return HUGE_VAL;
    few.run.precision = Precision::Float32;
    Simulation rough(few, launch, Purpose::Numbers);

    std::vector<ParticleRecord> ends(model.particles()), roughEnds(ends.size());
    for (const auto& [simulation, records] : {std::pair(&exact, &ends), {&rough, &roughEnds}}) {
        simulation->advance(steps);
        simulation->read(0, *records);
    }
    // One source may suffer where the others do not.
    double worst = 0;
    Count compared = 0;
    for (const Population& source : model.sources) {
        std::vector<double> errors;
        for (Count id = source.spec.range.first; id < source.spec.range.end(); ++id) {
            const Particle<double>&p = ends[id].state, &q = roughEnds[id].state;
            if (ends[id].status != roughEnds[id].status) errors.push_back(HUGE_VAL);
            if (ends[id].status != Status::Alive || roughEnds[id].status != Status::Alive) continue;
            const Vec3d bornU = exact.birthOf(id).state.u, &u = length(bornU) > length(p.u) ? bornU : p.u;
            const auto energyOf = [&](const Vec3d& own) { return kineticEnergyPerMass(own, model.inverseC2()); };
            const double path = length(velocity(u, model.inverseC2())) * std::abs(exact.time() - model.startTime);
            if (!(path > 0)) continue;
            const double inEnergy =
                std::abs(energyOf(q.u) - energyOf(p.u)) / energyOf(u) * double(whole) / double(steps);
            errors.push_back(std::max(length(q.x - p.x) / path, inEnergy));
        }
        compared += std::ssize(errors);
        std::ranges::sort(errors);
        if (!errors.empty()) worst = std::max(worst, errors[9 * errors.size() / 10]);
    }
    return compared < fewest ? HUGE_VAL : worst;
}

}  // namespace larmor
