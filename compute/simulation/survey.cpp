#include "simulation/survey.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "physics/boris.h"
#include "simulation/field_sampler.h"

namespace larmor {
namespace {

constexpr std::size_t mirrorWalks = 48;
constexpr double deepestMirror = 1000;  // times the starting field: a pitch angle of 1.8 degrees
constexpr std::size_t tracedOrbits = 8;
constexpr double traceBudget = 1.5e6;  // evaluations of a node, over all traces
constexpr int fewestTraceSteps = 1500;
constexpr double traceAngle = 0.3;

class Surveyor {
public:
    Surveyor(const Model& model, double startTime, double horizon)
        : model_(model),
          sampler_(model),
          startTime_(startTime),
          horizon_(horizon),
          direction_(model.dt.value_or(1) < 0 ? -1 : 1) {
        const Graph& graph = model.field.graph;
        for (const NodeId id : graph.reachableFrom(model.field.components)) {
            const Node& node = graph[id];
            if (!node.usesPosition && !node.usesTime) continue;
            ++varyingNodes_;
            const bool periodic = node.op == Op::Sin || node.op == Op::Cos || node.op == Op::Tan;
            const bool sudden = node.op == Op::Exp || node.op == Op::Tanh || node.op == Op::Cosh || node.op == Op::Erf;
            if (periodic || sudden) arguments_.push_back({node.operands[0], periodic});
        }
    }

    Survey run(std::span<const Probe> probes) {
        std::vector<Candidate> candidates;
        for (const Probe& probe : probes) {
            survey_.waypoints.push_back({0, probe});
            const Vec3d magnetic = sampler_.at(probe.state.x, startTime_).magnetic;
            const double frequency = gyrofrequency(model_, probe, magnetic);
            if (!std::isfinite(frequency)) continue;
            survey_.demands.push_back({0, frequency, frequency});
            candidates.push_back({probe, frequency * mirrorRatio(probe.state.u, magnetic)});
        }
        std::ranges::stable_sort(candidates, std::greater(), &Candidate::mirrorFrequency);
        for (std::size_t i = 0; i < std::min(candidates.size(), mirrorWalks); ++i) walkToMirrors(candidates[i].probe);

        const std::vector<Probe> chosen = chooseForTracing(candidates);
        const double affordable = traceBudget / double((varyingNodes_ + 30) * std::max<std::size_t>(chosen.size(), 1));
        for (const Probe& probe : chosen) {
            trace(probe, varyingNodes_ == 0 ? fewestTraceSteps : std::max(fewestTraceSteps, int(affordable)));
            lookAheadInTime(probe);
        }
        return std::move(survey_);
    }

private:
    struct Candidate {
        Probe probe;
        double mirrorFrequency;
    };

    /// The argument of a function that can vary much faster than its effect on the orbit shows.
    struct Argument {
        NodeId node;
        bool periodic;
        double last = 0;
    };

    /// A particle keeps its magnetic moment, so it turns back where B has grown by 1/sin²(pitch angle).
    static double mirrorRatio(const Vec3d& u, const Vec3d& magnetic) {
        const Vec3d across = cross(u, magnetic);
        const double total = dot(u, u) * dot(magnetic, magnetic);
        return total > 0 ? std::min(total / dot(across, across), deepestMirror) : 1;
    }

    /// From each source: the one that mirrors deepest, the fastest, and others from across the sample.
    std::vector<Probe> chooseForTracing(const std::vector<Candidate>& candidates) const {
        const std::size_t each = std::max<std::size_t>(1, tracedOrbits / model_.sources.size());
        std::vector<Probe> chosen;
        for (std::size_t source = 0; source < model_.sources.size(); ++source) {
            std::vector<Probe> own;
            for (const Candidate& candidate : candidates) {
                if (candidate.probe.source == source) own.push_back(candidate.probe);
            }
            if (own.empty()) continue;
            std::set<std::size_t> picks{0};
            const auto fastest = std::ranges::max_element(own, {}, [](const Probe& p) { return length(p.state.u); });
            if (each > 1) picks.insert(fastest - own.begin());
            for (std::size_t i = 2; i < each; ++i) picks.insert((own.size() - 1) * (i - 1) / (each - 2));
            for (const std::size_t pick : picks) chosen.push_back(own[pick]);
        }
        return chosen;
    }

    void walkToMirrors(const Probe& probe) {
        const Vec3d magnetic = sampler_.at(probe.state.x, startTime_).magnetic;
        if (varyingNodes_ == 0 || gyrofrequency(model_, probe, magnetic) * length(probe.state.u) == 0) return;
        const double ahead = direction_ * dot(probe.state.u, magnetic) < 0 ? -1 : 1;
        walk(probe, -ahead, 2 * walk(probe, ahead, 0));
    }

    /// Follows the field line one way. Returns the earliest time of arrival at the mirror point, or infinity.
    double walk(const Probe& probe, double sense, double time) {
        constexpr int attempts = 150;
        Vec3d position = probe.state.x;
        Vec3d magnetic = sampler_.at(position, startTime_).magnetic;
        const double speed = length(velocity(probe.state.u, model_.inverseC2()));
        const double turningFrequency = gyrofrequency(model_, probe, magnetic) * mirrorRatio(probe.state.u, magnetic);
        double stride = speed / gyrofrequency(model_, probe, magnetic);
        for (int i = 0; i < attempts && time < horizon_; ++i) {
            const Vec3d middle =
                sampler_.at(position + (sense * stride / 2 / length(magnetic)) * magnetic, startTime_).magnetic;
            const Vec3d next = position + (sense * stride / length(middle)) * middle;
            const Vec3d nextMagnetic = sampler_.at(next, startTime_).magnetic;
            const double change = std::max(length(nextMagnetic - middle), length(middle - magnetic)) / length(magnetic);
            if (!(change < 0.15)) {
                stride /= 2;
                continue;
            }
            position = next;
            magnetic = nextMagnetic;
            time += stride / speed;
            const double frequency = std::min(gyrofrequency(model_, probe, magnetic), turningFrequency);
            survey_.demands.push_back({time, frequency, frequency, true});
            if (frequency == turningFrequency) return time;
            if (change < 0.05) stride *= 2;
        }
        return HUGE_VAL;
    }

    /// The largest change in an argument since the last accepted point, as a share of what matters to its function.
    double argumentChange() const {
        double largest = 0;
        for (const auto& [node, periodic, last] : arguments_) {
            const double value = sampler_.valueOf(node);
            const double scale = periodic ? 1 : std::max({1.0, std::abs(value), std::abs(last)});
            largest = std::max(largest, std::abs(value - last) / scale);
        }
        return largest;
    }

    void acceptArguments() {
        for (Argument& argument : arguments_) argument.last = sampler_.valueOf(argument.node);
    }

    /// Short, but long enough to change the position and the time by more than their rounding.
    double firstStep(const Particle<double>& p) const {
        const double speed = length(p.u);
        return std::max({1e-24, 1e-9 * std::abs(startTime_), speed > 0 ? 1e-9 * length(p.x) / speed : 0});
    }

    void trace(Probe probe, int steps) {
        const Population& source = model_.sources[probe.source];
        const double chargeToMass = source.charge / source.mass;
        const double inverseC2 = model_.inverseC2();
        Particle<double>& p = probe.state;
        FieldValue last = sampler_.at(p.x, startTime_);
        acceptArguments();

        struct Jolt {
            double size, interval;  // the change in acceleration that the field's variation brings, and its time
        };
        std::vector<Jolt> jolts;
        double time = 0;
        double lastTime = 0;
        double h = std::min(firstStep(p), horizon_ / 500);
        double topSpeed = length(p.u);
        double topRate = 0;
        int refusals = -30;  // the first step may be far too long
        for (int i = 0; i < steps && time < horizon_ && h < 1e30; ++i) {
            const Vec3d v = velocity(p.u, inverseC2);
            const Vec3d middle = p.x + (direction_ * h / 2) * v;
            const FieldValue field = sampler_.at(middle, startTime_ + direction_ * (time + h / 2));
            const double kick = direction_ * chargeToMass * h / 2;
            const Vec3d u = borisKick<true>(p.u, {kick * field.electric, kick * field.magnetic}, inverseC2);
            if (!isFinite(Particle<double>{middle, u})) break;

            const Jolt jolt{std::abs(chargeToMass) *
                                length(addCross(field.electric - last.electric, v, field.magnetic - last.magnetic)),
                            time + h / 2 - lastTime};
            const double frequency = gyrofrequency(model_, probe, field.magnetic);
            // γ changes at this rate. It counts tenfold because its error, unlike a phase error, moves the particle.
            const double gammaRate = 10 * std::abs(chargeToMass) * length(field.electric) * std::sqrt(inverseC2) *
                                     inverseGamma(p.u, inverseC2);
            const double rate = std::max({frequency, gammaRate, argumentChange() / jolt.interval});
            const double speed = std::max(topSpeed, length(u));
            const double pace = std::max(rate, speed > 0 ? std::sqrt(jolt.size / (jolt.interval * speed)) : 0);
            if (pace * h > 2.5 * traceAngle && ++refusals < 8) {
                h /= 4;
                continue;
            }
            p = {middle + (direction_ * h / 2) * velocity(u, inverseC2), u};
            survey_.demands.push_back({time, rate, frequency});
            jolts.push_back(jolt);
            acceptArguments();
            last = field;
            lastTime = time + h / 2;
            time += h;
            topSpeed = speed;
            topRate = std::max(topRate, rate);
            refusals = 0;
            if (i % 4 == 0) survey_.waypoints.push_back({time, probe});
            if (std::isinf(horizon_) && time * topRate > openEndedSteps * anglePerStep) break;
            h = std::min({1.1 * h, traceAngle / pace, horizon_ / 500});
        }
        // In a harmonic well √(jerk/speed) is the frequency. A jump in the field has no finite jerk; there the second
        // bound keeps the error in velocity to θ³ of the speed.
        auto demand = survey_.demands.end() - std::ssize(jolts);
        for (const auto& [size, interval] : jolts) {
            const double rate =
                std::min(std::sqrt(size / (interval * topSpeed)), size / (anglePerStep * anglePerStep * topSpeed));
            if (rate > demand->rate) demand->rate = rate;
            ++demand;
        }
    }

    /// A field that grows with time may do so long after a trace has run out of steps.
    void lookAheadInTime(const Probe& probe) {
        constexpr int moments = 64;
        for (int i = 1; i <= moments && std::isfinite(horizon_); ++i) {
            const double time = horizon_ * i / moments;
            const double frequency =
                gyrofrequency(model_, probe, sampler_.at(probe.state.x, startTime_ + direction_ * time).magnetic);
            if (std::isfinite(frequency)) survey_.demands.push_back({time, frequency, frequency});
        }
    }

    const Model& model_;
    FieldSampler sampler_;
    double startTime_;
    double horizon_;
    double direction_;
    std::size_t varyingNodes_ = 0;
    std::vector<Argument> arguments_;
    Survey survey_;
};

}  // namespace

double gyrofrequency(const Model& model, const Probe& probe, const Vec3d& magnetic) {
    const Population& source = model.sources[probe.source];
    return std::abs(source.charge / source.mass) * length(magnetic) * inverseGamma(probe.state.u, model.inverseC2());
}

Survey surveyOrbits(const Model& model, std::span<const Probe> probes, double startTime, double horizon) {
    return Surveyor(model, startTime, horizon).run(probes);
}

}  // namespace larmor
