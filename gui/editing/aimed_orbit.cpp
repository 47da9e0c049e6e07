#include "editing/aimed_orbit.h"

#include "tracing/trails.h"

namespace larmor {

Polyline orbitOf(const Source& source, Scene scene, std::optional<double> playbackSpeed) {
    constexpr double seconds = 6, mostSteps = 3000;
    scene.sources = {source};
    scene.measures.clear();
    scene.tallies.clear();
    scene.diagnostics = {};
    scene.run.spaceCharge = false;  // one particle has none
    Simulation simulation(scene, {.backend = BackendChoice::Cpu, .shape = {.threads = 1}}, Purpose::Pictures);
    const double dt = std::abs(simulation.plan().dt);
    const auto steps =
        Count(std::clamp(seconds * playbackSpeed.value_or(simulation.playbackSpeed()) / dt, 1.0, mostSteps));
    Trails trails(simulation);
    trails.follow(1, 2 * double(steps) * dt);
    trails.beforeSteps();
    simulation.advance(steps);
    trails.afterSteps(steps);
    Polyline path;
    for (const OrbitPoint& point : trails.all().front().points) {
        if (!point.joined && !path.empty()) path.push_back({NAN, 0, 0});
        path.push_back(point.state.x);
    }
    return path;
}

}  // namespace larmor
