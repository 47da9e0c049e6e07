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

/// One particle on its way through some launches, whose points go to a sink. It is alone in its columns, so its id
/// there is 0.
class Recording {
public:
    Recording(const Simulation& simulation, const BlockKernel& kernel, Count id, ParticleRecord& own,
              const OrbitSink& sink)
        : simulation_(simulation), kernel_(kernel), id_(id), own_(own), sink_(sink) {}

    void take(PushLaunch launch, Launcher& launcher) {
        starting_ = true;
        // The host is too slow to follow a full orbit through every step of the centres beside it.
        constexpr int mostUnfinished = 32;
        for (int unfinished = 0; unfinished < mostUnfinished; launch.again = true) {
            counters_.unfinished = 0;
            if (model_.guidingCentres) {
                launch.own.work = centreWork;
                pass(launcher.ofCentres(launch));
                launch.again = true;
                launch.own.work = orbitWork;
            }
            pass(launch);
            if (own_.status == Status::Spent) {
                beBornAgain(launch.dt);
                continue;
            }
            if (counters_.unfinished == 0) break;
            ++unfinished;
        }
        const double steps = own_.pace.stints != 0 ? own_.lossTime - double(launch.firstStep) : launch.steps;
        const double end = own_.status == Status::Stopped ? own_.lossTime : launch.startTime + launch.dt * steps;
        giveHits(end, launch.dt);
        if (!starting_ && (own_.status == Status::Alive || own_.status == Status::Stopped)) give(end, own_.state);
    }

private:
    ParticleArrays<double> columns() {
        auto& [x, u] = own_.state;
        return {.x = &x.x,
                .y = &x.y,
                .z = &x.z,
                .ux = &u.x,
                .uy = &u.y,
                .uz = &u.z,
                .lossTime = &own_.lossTime,
                .status = &own_.status,
                .pace = &own_.pace,
                .lifeNumber = &own_.life.number,
                .birthTime = &own_.life.start,
                .wall = &wall_,
                .centreStep = model_.guidingCentres ? &own_.centreStep : nullptr};
    }

    void pass(const PushLaunch& launch) {
        const std::vector<double> tables = launch.tables<double>();
        BlockJob<double> job(kernel_, launch,
                             launch.arguments(kernel_.spec, columns(), tables.data(), &counters_, nullptr));
        PushArguments<double>& push = job.arguments;
        push.firstId = id_;
        push.log = {.hits = hits_.data(), .capacity = std::ssize(hits_), .end = 1, .stride = 1, .periodicToo = true};
        job.recorder = [&](const Whereabouts& at, const Particle<double>& p) {
            const double time = push.timeOf(at.tempo.timeOf(at.step));
            if (!giveHits(time, push.dt) && !std::exchange(starting_, false))
                give(time, {p.x - (at.tempo.share * push.dt / 2) * velocity(p.u, model_.inverseC2()), p.u});
        };
        job.centreRecorder = [&](double time, const Particle<double>& p) {
            if (!giveHits(push.timeOf(time), push.dt)) give(push.timeOf(time), p);
        };
        if (own_.status == Status::Waiting && push.takesPart(0, push.ownTimeOf(0)))
            sink_({own_.life.start, own_.state, false});
        pushBlocks(job);
    }

    void beBornAgain(double dt) {
        giveHits(own_.life.start, dt);
        own_.state = simulation_.birthOf(id_, own_.life).state;
        const SourceSpec& source = simulation_.sourceOf(id_).spec;
        own_.status = source.keepsTurns ? Status::Waiting : Status::Alive;
        own_.centreStep = source.listing.firstCentreStep(id_, source.range);
        if (own_.status == Status::Alive) sink_({own_.life.start, own_.state, false});
        starting_ = true;
    }

    void give(double time, const Particle<double>& state) { sink_({time, state, std::exchange(joined_, true)}); }

    /// Returns whether the particle has turned at a wall since `time`.
    bool giveHits(double time, double dt) {
        bool turned = false;
        for (const Hit& hit :
             std::span(hits_).first(std::min<std::size_t>(std::exchange(counters_.logged, 0), hits_.size()))) {
            if (hit.wall < 0 || model_.walls[hit.wall].action == WallAction::Detect) continue;
            give(hit.time, hit.state);
            joined_ = model_.walls[hit.wall].action != WallAction::Periodic;
            turned = (hit.time - time) * dt > 0;
        }
        return turned;
    }

    const Simulation& simulation_;
    const Model& model_ = simulation_.model();
    const BlockKernel& kernel_;
    Count id_;
    ParticleRecord& own_;
    const OrbitSink& sink_;
    unsigned char wall_ = 0;
    Counters counters_{};
    std::array<Hit, 64> hits_{};
    bool joined_ = true;
    bool starting_ = true;  ///< the next kick is the first since a launch or a life began
};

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

    Recording recording(simulation_, kernel_, id, own, sink);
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
        recording.take(launch, launcher);
    }
}

void OrbitFollower::retrace(Count id, const ParticleRecord& before, Count steps, const OrbitSink& sink) const {
    record(id, before, simulation_.step() - steps, simulation_.step(), sink);
}

void OrbitFollower::recall(Count id, const ParticleRecord& now, Count steps, const OrbitSink& sink) const {
    // Collisions cannot be undone.
    const Model& model = simulation_.model();
    if (now.status != Status::Alive || model.processNodes.rate != Graph::zero) return;
    if (model.spaceCharge && !model.spaceCharge->steady) return;  // a bunch's field is known only as it is now
    std::vector<OrbitPoint> points{{simulation_.time(), now.state, true}};
    const auto age = Count((simulation_.time() - now.life.start) / simulation_.plan().dt + 1e-6);
    record(id, {.state = now.state, .centreStep = now.centreStep}, simulation_.step(),
           std::max(simulation_.step() - std::min(steps, age), simulation_.steadySince()),
           [&](const OrbitPoint& point) { points.push_back(point); });
    for (std::size_t i = points.size(); i-- > 0;)
        sink({points[i].time, points[i].state, i + 1 < points.size() && points[i + 1].joined});
}

}  // namespace larmor
