#include "simulation/orbit_tracer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel/walls/drift.h"

namespace larmor {
namespace {

constexpr double traceAngle = 0.3;
constexpr double fewestStepsToHorizon = 500;
constexpr int mostBounces = 50;

/// The change in acceleration that the field's variation brings over one step.
struct Jolt {
    double size;
    double interval;
    double speed;     ///< |u| after the step
    double topSpeed;  ///< the highest so far
};

/// Raises each demand to the rate that its jolt stands for. In a harmonic well √(jerk/speed) is the frequency. A jump
/// in the field has no finite jerk; there the second bound keeps the error in velocity to θ³ of the speed.
void addJolts(std::vector<Survey::Demand>& demands, const std::vector<Jolt>& jolts) {
    // The speed that matters is the peak that the particle is heading for: beside rest, any jolt would be infinite.
    // The one after counts too, since a particle that starts as the force reverses has a first peak of almost nothing.
    double nextPeak = 0;
    double peakAfter = 0;
    for (std::size_t i = jolts.size(); i-- > 0;) {
        const Jolt& jolt = jolts[i];
        const bool rose = i == 0 || jolts[i - 1].speed <= jolt.speed;
        if (i + 1 == jolts.size() || (rose && jolts[i + 1].speed < jolt.speed))
            peakAfter = std::exchange(nextPeak, jolt.speed);
        const double speed = std::max({jolt.topSpeed, nextPeak, peakAfter});
        const double rate =
            std::min(std::sqrt(jolt.size / (jolt.interval * speed)), jolt.size / (anglePerStep * anglePerStep * speed));
        if (rate > demands[i].rate) demands[i].rate = rate;
    }
}

}  // namespace

OrbitTracer::OrbitTracer(const Model& model, double startTime, double horizon)
    : model_(model), sampler_(model), startTime_(startTime), horizon_(horizon) {
    const Graph& graph = model.field.graph;
    for (const NodeId id : graph.reachableFrom(model.field.roots())) {
        const Node& node = graph[id];
        if (!node.usesPosition && !node.usesTime) continue;
        ++varyingNodes_;
        const bool periodic = node.op == Op::Sin || node.op == Op::Cos || node.op == Op::Tan;
        const bool sudden = node.op == Op::Exp || node.op == Op::Tanh || node.op == Op::Cosh || node.op == Op::Erf;
        if (periodic || sudden) arguments_.push_back({node.operands[0], periodic ? 1.0 : 0.0});
    }
    // A map may be weak beside the particle's stiffness, and its cells still must not be leapt over.
    constexpr double cellsPerRadian = 5;
    for (const PlacedFile& file : model.files) {
        for (const NodeId id : file.cells) arguments_.push_back({id, cellsPerRadian});
    }
}

/// The largest change in an argument since the last accepted point, as a share of what matters to its function.
double OrbitTracer::argumentChange() const {
    double largest = 0;
    for (const auto& [node, radian, last] : arguments_) {
        const double value = sampler_.valueOf(node);
        const double scale = radian > 0 ? radian : std::max({1.0, std::abs(value), std::abs(last)});
        largest = std::max(largest, std::abs(value - last) / scale);
    }
    return largest;
}

void OrbitTracer::acceptArguments() {
    for (Argument& argument : arguments_) argument.last = sampler_.valueOf(argument.node);
}

/// Short, but long enough to change the position and the time by more than their rounding.
double OrbitTracer::firstStep(const Particle<double>& p) const {
    const double speed = length(p.u);
    return std::min(horizon_ / fewestStepsToHorizon,
                    std::max({1e-28, 1e-9 * std::abs(startTime_), speed > 0 ? 1e-9 * length(p.x) / speed : 0}));
}

/// Moves a particle straight with `u` for a time. Returns the share of that after which a wall absorbs it, if one does.
std::optional<double> OrbitTracer::passWalls(Particle<double>& p, const Vec3d& u, double time, int& hits) const {
    const WalledDrift<double> drift{model_.walls.data(), int(model_.walls.size()), time, model_.inverseC2()};
    Leg<double> leg{0, 1};
    p.u = u;
    const int wall = drift.take(
        p, leg, [](const Vec3d&, double) { return ScaledField<double>{}; },
        [&](int index, const auto&...) { hits += int(model_.walls[index].action < WallAction::Detect); });
    return wall >= 0 ? std::optional(leg.from) : std::nullopt;
}

double shareBeforeWall(const Model& model, const Vec3d& start, const Vec3d& move) {
    double share = HUGE_VAL;
    for (const model::Wall& wall : model.walls) {
        if (wall.action == WallAction::Absorb) share = std::min(share, contactWith(wall, start, move).share);
    }
    return share;
}

bool meetsWall(const Model& model, const Vec3d& start, const Vec3d& move) {
    return std::ranges::any_of(model.walls, [&](const model::Wall& wall) {
        return wall.action < WallAction::Detect && contactWith(wall, start, move).share <= 1;
    });
}

Survey OrbitTracer::trace(Probe probe, int steps) {
    const Population& source = model_.sources[probe.source];
    const double chargeToMass = source.charge / source.mass;
    const double inverseC2 = model_.inverseC2();
    const double direction = model_.direction();
    Particle<double>& p = probe.state;
    FieldValue last = sampler_.at(p.x, startTime_);
    acceptArguments();

    Survey orbit;
    std::vector<Jolt> jolts;
    double time = 0;
    double lastTime = 0;
    double h = firstStep(p);
    double topSpeed = length(p.u);
    double topRate = 0;
    int bounces = 0, hits = 0;
    Survey::Path path{{{0, probe}}};
    int refusals = -30;  // the first step may be far too long
    for (int i = 0; i < steps && time < horizon_ && h < 1e30 && time + h > time; ++i) {
        const Vec3d v = velocity(p.u, inverseC2);
        const Vec3d middle = p.x + (direction * h / 2) * v;
        const FieldValue field = sampler_.at(middle, startTime_ + direction * (time + h / 2));
        const double kick = direction * chargeToMass * h / 2;
        const Vec3d u =
            borisKick<true>(p.u, {(direction * h / 2) * field.acceleration(source), kick * field.magnetic}, inverseC2);
        path.ends = !isFinite(Particle<double>{middle, u});
        if (path.ends) break;

        const Jolt jolt{length(addCross(field.acceleration(source) - last.acceleration(source), v,
                                        chargeToMass * (field.magnetic - last.magnetic))),
                        time + h / 2 - lastTime, length(u), std::max(topSpeed, length(u))};
        const double frequency = gyrofrequency(model_, probe, field.magnetic);
        // γ changes at this rate. It counts tenfold because its error, unlike a phase error, moves the particle.
        const double gammaRate =
            10 * length(field.acceleration(source)) * std::sqrt(inverseC2) * inverseGamma(p.u, inverseC2);
        const double change = argumentChange();
        const double rate = std::max({frequency, gammaRate, change / jolt.interval});
        double pace = std::max(rate, jolt.topSpeed > 0 ? std::sqrt(jolt.size / (jolt.interval * jolt.topSpeed)) : 0);
        if (pace * h > 2.5 * traceAngle && ++refusals < 8) {
            h /= 4;
            continue;
        }
        // A field that grows, however weak it still is, may be a charge or a magnet ahead: do not leap over it.
        // The tail of a Gaussian would take thousands of steps this way, and its argument already sets the pace.
        for (const auto member : {&FieldValue::electric, &FieldValue::magnetic, &FieldValue::gravity}) {
            const double growth = 1 - length(last.*member) / length(field.*member);
            if (growth > 0 && change < 0.02) pace = std::max(pace, 1.5 * growth / jolt.interval);
        }

        const Particle<double> next{middle + (direction * h / 2) * velocity(u, inverseC2), u};
        const bool blocked = meetsWall(model_, p.x, next.x - p.x);
        if (blocked && ++bounces > mostBounces) break;
        const std::optional<double> absorbed = blocked ? passWalls(p, u, direction * h, hits) : std::nullopt;
        if (!blocked) p = next;
        if (model_.observesSteps()) path.points.push_back({time + absorbed.value_or(1) * h, probe});
        path.ends = absorbed.has_value();
        if (path.ends) break;
        orbit.demands.push_back({time, rate, frequency});
        jolts.push_back(jolt);
        last = blocked ? sampler_.at(p.x, startTime_ + direction * (time + h / 2)) : field;
        acceptArguments();
        lastTime = time + h / 2;
        time += h;
        topSpeed = jolt.topSpeed;
        topRate = std::max(topRate, rate);
        refusals = 0;
        if (i % 4 == 0) orbit.waypoints.push_back({time, probe});
        if (std::isinf(horizon_) && time * topRate > openEndedSteps * anglePerStep) break;
        h = std::min({1.1 * h, traceAngle / pace, horizon_ / fewestStepsToHorizon});
    }
    addJolts(orbit.demands, jolts);
    if (model_.observesSteps()) orbit.paths.push_back(std::move(path));
    // The first hit says only where it started.
    if (hits > 2 && time > 0) orbit.bounceRate = (hits - 1) / time;
    return orbit;
}

}  // namespace larmor
