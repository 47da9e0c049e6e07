#include "tracing/orbit_follower.h"

#include <algorithm>
#include <limits>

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

void OrbitFollower::record(Count id, ParticleRecord own, Count from, Count to, const OrbitSink& sink) const {
    const Model& model = simulation_.model();
    const Population& source = simulation_.sourceOf(id);
    const int sense = to < from ? -1 : 1;
    const double dt = sense * simulation_.plan().dt;
    Launcher launcher(model, simulation_.plan(), simulation_.programs(), source, dt, true);
    std::optional<ProgramCoefficients> observerCoefficients;
    if (kernel_.spec.observer.isPresent())
        observerCoefficients = simulation_.tallies()->program().coefficientsFor(source);

    // The particle is alone in its columns, so its id there is 0.
    unsigned char wall = 0;
    auto& [x, u] = own.state;
    const ParticleArrays<double> arrays{&x.x,
                                        &x.y,
                                        &x.z,
                                        &u.x,
                                        &u.y,
                                        &u.z,
                                        &own.lossTime,
                                        &own.status,
                                        &own.pace,
                                        &own.life.number,
                                        &own.life.start,
                                        &wall,
                                        model.guidingCentres ? &own.centreStep : nullptr};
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
    for (Count done = 0; done < std::abs(to - from) && !hasEnded(own.status); done += longestLaunch) {
        const Count step = from + sense * done, left = std::abs(to - step);
        PushLaunch launch = launcher.launch(sense * step, int(std::min(left, longestLaunch)), timeOf(step));
        launch.range = {0, 1};
        launch.respawn &= sense > 0;
        launch.own.horizon = double(left);
        launch.own.sinceEpoch = double(sense > 0 ? step - simulation_.steadySince() : done);
        launch.own.work = std::numeric_limits<int>::max() / 2;
        std::vector<double> observerTable;
        if (observerCoefficients) {
            for (const double time : launcher.tableTimes(launch))
                observerCoefficients->appendTimed(time, observerTable);
            launch.observer = {observerCoefficients->fixed(), observerTable};
        }
        bool starting = true;
        const auto pass = [&](const PushLaunch& kind) {
            const std::vector<double> tables = kind.tables<double>();
            BlockJob<double> job(kernel_, kind,
                                 kind.arguments(kernel_.spec, arrays, tables.data(), &counters, nullptr));
            PushArguments<double>& push = job.arguments;
            push.firstId = id;
            push.log = {.hits = hits.data(), .capacity = std::ssize(hits), .end = 1, .stride = 1, .periodicToo = true};
            job.recorder = [&](const Whereabouts& at, const Particle<double>& p) {
                const double time = push.timeOf(at.tempo.timeOf(at.step));
                if (!giveHits(time) && !std::exchange(starting, false))
                    give(time, {p.x - (at.tempo.share * dt / 2) * velocity(p.u, model.inverseC2()), p.u});
            };
            job.centreRecorder = [&](double time, const Particle<double>& p) {
                if (!giveHits(push.timeOf(time))) give(push.timeOf(time), p);
            };
            if (own.status == Status::Waiting && (own.life.start - kind.startTime) / dt <= kind.own.end + 1e-9)
                sink({own.life.start, own.state, false});
            pushBlocks(job);
        };
        // The host is too slow to follow a full orbit through every step of the centres beside it.
        for (int passesLeft = 32; passesLeft > 0; --passesLeft) {
            counters.unfinished = 0;
            if (model.guidingCentres) {
                launch.own.work = centreWork;
                pass(launcher.ofCentres(launch));
                launch.again = true;
                launch.own.work = orbitWork;
            }
            pass(launch);
            launch.again = true;
            if (own.status != Status::Spent && counters.unfinished == 0) break;
            if (own.status != Status::Spent) continue;
            giveHits(own.life.start);
            own.state = simulation_.birthOf(id, own.life).state;
            own.status = Status::Alive;
            own.centreStep = source.file ? CentreSteps::listed : CentreSteps::first;
            sink({own.life.start, own.state, false});
            starting = true;
            ++passesLeft;
        }
        const double end = own.status == Status::Stopped
                               ? own.lossTime
                               : launch.startTime + dt * (own.pace.stints != 0 ? own.lossTime - double(launch.firstStep)
                                                                               : launch.steps);
        giveHits(end);
        if (!starting && (own.status == Status::Alive || own.status == Status::Stopped)) give(end, own.state);
    }
}

void OrbitFollower::retrace(Count id, const ParticleRecord& before, Count steps, const OrbitSink& sink) const {
    record(id, before, simulation_.step() - steps, simulation_.step(), sink);
}

void OrbitFollower::recall(Count id, const ParticleRecord& now, Count steps, const OrbitSink& sink) const {
    // Collisions cannot be undone.
    if (now.status != Status::Alive || simulation_.model().processNodes.rate != Graph::zero) return;
    std::vector<OrbitPoint> points{{simulation_.time(), now.state, true}};
    const auto age = Count((simulation_.time() - now.life.start) / simulation_.plan().dt + 1e-6);
    record(id, {.state = now.state, .centreStep = now.centreStep}, simulation_.step(),
           std::max(simulation_.step() - std::min(steps, age), simulation_.steadySince()),
           [&](const OrbitPoint& point) { points.push_back(point); });
    for (std::size_t i = points.size(); i-- > 0;)
        sink({points[i].time, points[i].state, i + 1 < points.size() && points[i + 1].joined});
}

}  // namespace larmor
