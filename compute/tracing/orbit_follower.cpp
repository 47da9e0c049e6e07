#include "tracing/orbit_follower.h"

#include <algorithm>

#include "kernel/walls/drift.h"

namespace larmor {

double OrbitFollower::timeOf(Count step) const {
    return simulation_->time() + double(step - simulation_->step()) * simulation_->plan().dt;
}

bool OrbitFollower::take(const Population& source, Particle<double>& p, double time, double dt, const OrbitSink& sink) {
    const Model& model = simulation_->model();
    const WalledDrift<double> drift{model.walls.data(), int(model.walls.size()), dt, model.inverseC2(), model.pusher};
    const auto fieldAt = [&](const Vec3d& position, double /*when*/) {
        const FieldValue field = sampler_.at(position, time + dt / 2);
        return ScaledField<double>{(dt / 2) * field.acceleration(source),
                                   (dt / 2 * source.charge / source.mass) * field.magnetic};
    };
    bool joined = true;
    const auto move = [&](Leg<double> leg, double wholeStepTime) {
        const Vec3d path = (dt / 2) * velocity(p.u, model.inverseC2());
        if (std::ranges::all_of(model.walls, [&](const model::Wall& wall) {
                return isClear(clearance(wall.shape, wall, p.x), path);
            })) {
            p.x = p.x + path;
            return true;
        }
        return drift.take(p, leg, fieldAt, [&](int wall, const Particle<double>& state, double when) {
            if (model.walls[wall].action == WallAction::Detect) return;
            sink({wholeStepTime + when * dt, state, joined});
            joined = model.walls[wall].action != WallAction::Periodic;
        }) < 0;
    };
    if (!move({0, 0.5}, time)) return false;
    p.u = kickWith<true>(model.pusher, p.u, fieldAt(p.x, 0), model.inverseC2());
    if (!isFinite(p) || !move({-0.5, 0}, time + dt)) return false;
    sink({time + dt, p, joined});
    return true;
}

void OrbitFollower::retrace(Count id, const ParticleRecord& before, Count steps, const OrbitSink& sink) {
    const Population& source = simulation_->sourceOf(id);
    const bool waiting = before.status == Status::Waiting;
    Count step = waiting ? before.bornAt : simulation_->step() - steps;
    if (isLost(before.status) || step > simulation_->step()) return;
    Particle<double> p = before.state;
    if (waiting) sink({timeOf(step), p, false});
    for (; step < simulation_->step(); ++step) {
        if (take(source, p, timeOf(step), simulation_->plan().dt, sink)) continue;
        if (!source.respawn || (!isFinite(p) && !sampler_.wasOffMap())) return;
        p = simulation_->birthOf(id, step + 1).state;
        sink({timeOf(step + 1), p, false});
    }
}

void OrbitFollower::recall(Count id, const ParticleRecord& now, Count steps, const OrbitSink& sink) {
    if (now.status != Status::Alive) return;
    Particle<double> p = now.state;
    std::vector<OrbitPoint> points{{simulation_->time(), p, true}};
    const OrbitSink keep = [&](const OrbitPoint& point) { points.push_back(point); };
    const Count first = std::max({simulation_->step() - steps, simulation_->steadySince(), now.bornAt});
    for (Count step = simulation_->step(); step > first; --step) {
        if (!take(simulation_->sourceOf(id), p, timeOf(step), -simulation_->plan().dt, keep)) break;
    }
    for (std::size_t i = points.size(); i-- > 0;)
        sink({points[i].time, points[i].state, i + 1 < points.size() && points[i + 1].joined});
}

}  // namespace larmor
