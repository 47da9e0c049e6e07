#include "simulation/survey.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "simulation/field_sampler.h"
#include "simulation/orbit_tracer.h"
#include "simulation/quantile.h"

namespace larmor {
namespace {

constexpr std::size_t mirrorWalks = 48;
constexpr double deepestMirror = 1000;  // times the starting field: a pitch angle of 1.8 degrees
constexpr std::size_t tracedOrbits = 8;
constexpr double traceBudget = 1.5e6;  // evaluations of a node, over all traces
constexpr int fewestTraceSteps = 1500;

class Surveyor {
public:
    Surveyor(const Model& model, double startTime, double horizon)
        : model_(model),
          sampler_(model),
          tracer_(model, startTime, horizon),
          startTime_(startTime),
          horizon_(horizon) {}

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
        const std::size_t walks = tracer_.varyingNodes() == 0 ? 0 : std::min(candidates.size(), mirrorWalks);
        const std::vector<Probe> chosen = chooseForTracing(candidates);
        const double affordable = traceBudget / stepCost() / double(std::max<std::size_t>(chosen.size(), 1));
        const int steps = std::max(fewestTraceSteps, tracer_.varyingNodes() == 0 ? 0 : int(affordable));

        // Joined in order, so that the plan does not depend on the threads.
        std::vector<Survey> parts(walks + chosen.size());
        Survey all = std::exchange(survey_, {});
        tbb::parallel_for(std::size_t(0), parts.size(), [&](std::size_t i) {
            Surveyor own = *this;
            if (i < walks) {
                own.walkToMirrors(candidates[i].probe);
            } else {
                own.survey_ = own.tracer_.trace(chosen[i - walks], steps);
                own.lookAheadInTime(chosen[i - walks]);
            }
            parts[i] = std::move(own.survey_);
        });
        for (const Survey& part : parts) {
            all.demands.insert(all.demands.end(), part.demands.begin(), part.demands.end());
            all.waypoints.insert(all.waypoints.end(), part.waypoints.begin(), part.waypoints.end());
            all.paths.insert(all.paths.end(), part.paths.begin(), part.paths.end());
            all.bounceRate = std::max(all.bounceRate, part.bounceRate);
        }
        return all;
    }

private:
    struct Candidate {
        Probe probe;
        double mirrorFrequency;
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
        if (gyrofrequency(model_, probe, magnetic) * length(probe.state.u) == 0) return;
        const double ahead = model_.direction() * dot(probe.state.u, magnetic) < 0 ? -1 : 1;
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
            const bool ends = meetsWall(model_, position, next - position);
            position = next;
            magnetic = nextMagnetic;
            time += stride / speed;
            const double frequency = std::min(gyrofrequency(model_, probe, magnetic), turningFrequency);
            survey_.demands.push_back({time, frequency, frequency, true});
            if (frequency == turningFrequency) return time;
            if (ends) break;
            if (change < 0.05) stride *= 2;
        }
        return HUGE_VAL;
    }

    double stepCost() const { return tracer_.varyingNodes() + 30; }

    /// A field that grows with time may do so long after a trace has run out of steps.
    void lookAheadInTime(const Probe& probe) {
        constexpr int moments = 64;
        for (int i = 1; i <= moments && std::isfinite(horizon_); ++i) {
            const double time = horizon_ * i / moments;
            const double frequency = gyrofrequency(
                model_, probe, sampler_.at(probe.state.x, startTime_ + model_.direction() * time).magnetic);
            if (std::isfinite(frequency)) survey_.demands.push_back({time, frequency, frequency});
        }
    }

    const Model& model_;
    FieldSampler sampler_;
    OrbitTracer tracer_;
    double startTime_;
    double horizon_;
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
