#include "tracing/orbit_follower.h"

#include <algorithm>

namespace larmor {
namespace {

/// These steps have been tallied already.
KernelSpec retracing(KernelSpec kernel) {
    kernel.observer.shape.tallies = 0;
    kernel.observer.shape.atWalls = 0;
    if (!kernel.observer.shape.stops) kernel.observer = {};
    return kernel;
}

}  // namespace

OrbitFollower::OrbitFollower(const Simulation& simulation)
    : simulation_(simulation), kernel_(retracing(simulation.kernelSpec())) {}

double OrbitFollower::timeOf(Count step) const {
    return simulation_.time() + double(step - simulation_.step()) * simulation_.plan().dt;
}

ParticleRecord OrbitFollower::record(Count id, const Particle<double>& start, Count from, Count to,
                                     const OrbitSink& sink) const {
    const Model& model = simulation_.model();
    const Population& source = simulation_.sourceOf(id);
    const int sense = to < from ? -1 : 1;
    const double dt = sense * simulation_.plan().dt, lengthScale = simulation_.plan().scaling.lengthScale;
    ProgramCoefficients coefficients(simulation_.program(), model.parameters,
                                     {lengthScale, source.charge / source.mass, dt});

    std::optional<ProgramCoefficients> observerCoefficients;
    if (kernel_.spec.observer.isPresent())
        observerCoefficients = simulation_.tallies()->program().coefficientsFor(source);

    // The particle is alone in its columns, so its id there is 0.
    ParticleRecord own{start};
    unsigned char wall = 0;
    auto& [x, u] = own.state;
    const ParticleArrays<double> arrays{&x.x, &x.y,          &x.z,        &u.x,        &u.y,
                                        &u.z, &own.lossTime, &own.status, &own.bornAt, &wall};
    Counters counters{};
    std::array<Hit, 64> hits{};
    bool joined = true;
    const auto give = [&](double time, const Particle<double>& state) {
        sink({time, state, std::exchange(joined, true)});
    };
    // Returns whether the particle has turned at a wall since `time`.
    const auto giveHits = [&](double time) {
        bool turned = false;
        for (const Hit& hit :
             std::span(hits).first(std::min<std::size_t>(std::exchange(counters.logged, 0), hits.size()))) {
            if (hit.wall < 0 || model.walls[hit.wall].action == WallAction::Detect) continue;
            give(hit.time, hit.state);
            joined = model.walls[hit.wall].action != WallAction::Periodic;
            turned = (hit.time - time) * dt > 0;
        }
        return turned;
    };
    constexpr Count longestLaunch = 256;
    for (Count step = from; step != to && own.status == Status::Alive;) {
        const int steps = int(std::min(std::abs(to - step), longestLaunch));
        std::vector<double> table, observerTable;
        for (int i = 0; i < steps; ++i) {
            const double time = timeOf(step) + (i + 0.5) * dt;
            if (kernel_.spec.field.timedCount > 0) coefficients.appendTimed(time, table);
            if (observerCoefficients) observerCoefficients->appendTimed(time, observerTable);
        }
        const PushLaunch launch{.range = {0, 1},
                                .steps = steps,
                                .firstStep = step,
                                .startTime = timeOf(step),
                                .dt = dt,
                                .lengthScale = lengthScale,
                                .inverseC2 = model.inverseC2(),
                                .fixed = coefficients.fixed(),
                                .timeTable = table,
                                .walls = model.walls,
                                .observer = observerCoefficients
                                                ? ObserverLaunch{observerCoefficients->fixed(), observerTable}
                                                : ObserverLaunch(),
                                .respawn = source.respawn};
        const std::vector<double> tables = launch.tables<double>();
        BlockJob<double> job(kernel_, launch,
                             launch.arguments(kernel_.spec, arrays, tables.data(), &counters, nullptr));
        job.arguments.log = {
            .hits = hits.data(), .capacity = std::ssize(hits), .end = 1, .stride = 1, .periodicToo = true};
        job.recorder = [&](int taken, const Particle<double>& p) {
            const double time = timeOf(step + sense * taken);
            if (!giveHits(time) && taken > 0) give(time, {p.x - (dt / 2) * velocity(p.u, model.inverseC2()), p.u});
        };
        pushBlocks(job);
        step += sense * steps;
        giveHits(timeOf(step));
        if (own.status == Status::Alive || own.status == Status::Stopped)
            give(own.status == Status::Alive ? timeOf(step) : own.lossTime, own.state);
    }
    return own;
}

void OrbitFollower::retrace(Count id, const ParticleRecord& before, Count steps, const OrbitSink& sink) const {
    const bool waiting = before.status == Status::Waiting;
    const Count first = waiting ? before.bornAt : simulation_.step() - steps;
    if (hasEnded(before.status) || first > simulation_.step()) return;
    if (waiting) sink({timeOf(first), before.state, false});
    for (ParticleRecord end = record(id, before.state, first, simulation_.step(), sink); end.status == Status::Spent;) {
        const Particle<double> reborn = simulation_.birthOf(id, end.bornAt).state;
        sink({timeOf(end.bornAt), reborn, false});
        end = record(id, reborn, end.bornAt, simulation_.step(), sink);
    }
}

void OrbitFollower::recall(Count id, const ParticleRecord& now, Count steps, const OrbitSink& sink) const {
    if (now.status != Status::Alive) return;
    std::vector<OrbitPoint> points{{simulation_.time(), now.state, true}};
    record(id, now.state, simulation_.step(),
           std::max({simulation_.step() - steps, simulation_.steadySince(), now.bornAt}),
           [&](const OrbitPoint& point) { points.push_back(point); });
    for (std::size_t i = points.size(); i-- > 0;)
        sink({points[i].time, points[i].state, i + 1 < points.size() && points[i + 1].joined});
}

}  // namespace larmor
