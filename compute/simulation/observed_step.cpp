#include "simulation/observed_step.h"

#include <algorithm>

#include "simulation/quantile.h"
#include "simulation/tally_set.h"

namespace larmor {
namespace {

using Values = std::vector<double>;
using Waypoint = Survey::Waypoint;

Waypoint between(const Waypoint& from, const Waypoint& to, double share) {
    const auto& [x, u] = from.probe.state;
    const Particle<double> state{x + share * (to.probe.state.x - x), u + share * (to.probe.state.u - u)};
    return {from.time + share * (to.time - from.time), {state, from.probe.source}};
}

/// Some of a model's ParticleFormulas, at points of one source's paths.
class PathReader {
public:
    PathReader(const Model& model, const Program& program, const Values& parameters, double startTime)
        : direction_(model.direction()),
          outputs_(program.code().outputs.size()),
          coefficients_(program, parameters, {1}),
          interpreter_(program.code(), coefficients_.fixed()) {
        coefficients_.appendTimed(startTime, timed_);
    }

    Values at(const Waypoint& point) const {
        const auto& [x, u] = point.probe.state;
        const double* values = interpreter_.at(x, timed_.data(), {u, direction_ * point.time});
        return {values, values + outputs_};
    }

private:
    double direction_;
    std::size_t outputs_;
    ProgramCoefficients coefficients_;
    Interpreter<double> interpreter_;
    Values timed_;
};

/// The reader gives the condition, and then its comparisons. Where one of those changes, the condition may hold for
/// a moment. Infinite if it does not.
double firstStopBetween(const PathReader& reader, const Waypoint& from, const Waypoint& to) {
    const Values before = reader.at(from), after = reader.at(to);
    if (before == after || !std::isfinite(before[0] + after[0])) return HUGE_VAL;
    if (to.time - from.time < 1e-4 * to.time) return after[0] != 0 ? to.time : HUGE_VAL;
    const Waypoint middle = between(from, to, 0.5);
    if (middle.time < 1e-30) return HUGE_VAL;
    const double early = firstStopBetween(reader, from, middle);
    return std::isfinite(early) ? early : firstStopBetween(reader, middle, to);
}

double timeToStop(const PathReader& reader, const std::vector<Waypoint>& points) {
    if (reader.at(points[0])[0] != 0) return HUGE_VAL;
    double time = HUGE_VAL;
    for (std::size_t i = 1; i < points.size() && std::isinf(time); ++i)
        time = firstStopBetween(reader, points[i - 1], points[i]);
    return time;
}

/// A tally's axes along one path.
struct Track {
    const Survey::Path& path;
    std::vector<Values> values;  ///< for each point: as the tally's ranges are
};

/// The mean time that a path spends in each bin that it visits, along the axis where that is least.
double timeInABin(const model::Tally& tally, std::span<const Interval> ranges, const Track& track, double horizon) {
    const std::vector<Waypoint>& points = track.path.points;
    std::vector<Interval> visited(ranges.size(), {HUGE_VAL, -HUGE_VAL});
    double time = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Values &from = track.values[i - 1], &to = track.values[i];
        Interval inside{0, 1};
        for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
            const double change = to[axis] - from[axis];
            const double first = (ranges[axis].low - from[axis]) / change,
                         second = (ranges[axis].high - from[axis]) / change;
            inside = std::isfinite(change) ? Interval{std::max(inside.low, std::min(first, second)),
                                                      std::min(inside.high, std::max(first, second))}
                                           : Interval{1, 0};
        }
        if (!(inside.low < inside.high)) continue;
        time += (inside.high - inside.low) * (points[i].time - points[i - 1].time);
        // Where the trace has run out of steps, the particle is taken to stay among the same bins.
        if (i + 1 == points.size() && inside.high == 1 && !track.path.ends) time += horizon - points[i].time;
        for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
            for (const double share : {inside.low, inside.high}) {
                const double value = std::lerp(from[axis], to[axis], share);
                visited[axis] = {std::min(visited[axis].low, value), std::max(visited[axis].high, value)};
            }
        }
    }
    double bins = 1;
    for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
        bins = std::max(bins, tally.axes[axis].bins * (visited[axis].high - visited[axis].low) /
                                  (ranges[axis].high - ranges[axis].low));
    }
    return time > 0 ? time / bins : HUGE_VAL;
}

/// Its times in the bins of that logarithmic axis then differ too much for one step to suit them all.
bool crossesADecadeOnce(const Track& track, std::size_t axis, const Interval& range) {
    const auto placeOf = [&](const Values& values) {
        return values[axis] > range.low ? std::min(values[axis], range.high) : range.low;
    };
    const double first = placeOf(track.values.front()), last = placeOf(track.values.back());
    double way = 0;
    for (std::size_t i = 1; i < track.values.size(); ++i)
        way += std::abs(placeOf(track.values[i]) - placeOf(track.values[i - 1]));
    return std::abs(last - first) > std::max(1.0, way / 2);
}

class ObservedSteps {
public:
    ObservedSteps(const Model& model, const Plan& plan, std::span<const Survey::Path> paths, double startTime,
                  double horizon)
        : model_(model), observatory_(model, plan), startTime_(startTime), horizon_(horizon) {
        for (Survey::Path path : paths) {
            std::vector<Waypoint>& points = path.points;
            const auto late = std::ranges::upper_bound(points, horizon, {}, &Waypoint::time);
            if (late != points.end()) {
                *late = between(late[-1], *late, (horizon - late[-1].time) / (late->time - late[-1].time));
                points.erase(late + 1, points.end());
            }
            if (points.size() > 1) paths_.push_back(std::move(path));
        }
    }

    void limitForStop(Values& steps) const {
        const Graph& graph = model_.formulas.graph;
        std::vector<Observatory::Output> outputs{{model_.stop, true}};
        for (const NodeId id : graph.reachableFrom({&model_.stop, 1})) {
            if (graph[id].op == Op::Less || graph[id].op == Op::LessEqual) outputs.push_back({id, true});
        }
        const Program program = observatory_.compile(model_.formulas, outputs);
        Values times(paths_.size());
        std::ranges::transform(paths_, times.begin(), [&](const Survey::Path& path) {
            return timeToStop(readerFor(program, path), path.points);
        });
        limitEachSource(steps, times, [&](const Values& own) { return 2 * model_.tolerance * middleOf(own); });
    }

    void limitFor(const model::Tally& tally, Plan& plan) const {
        std::vector<Observatory::Output> outputs;
        outputs.reserve(tally.axes.size());
        for (const model::Tally::Axis& axis : tally.axes) outputs.push_back({axis.of, true});
        const Program program = observatory_.compile(model_.formulas, outputs);
        std::vector<Track> tracks;
        std::vector<Interval> ranges(tally.axes.size(), {HUGE_VAL, -HUGE_VAL});
        for (const Survey::Path& path : paths_) {
            const PathReader reader = readerFor(program, path);
            Track& track = tracks.emplace_back(path);
            for (const Waypoint& point : path.points) {
                Values& values = track.values.emplace_back(reader.at(point));
                for (std::size_t i = 0; const model::Tally::Axis& axis : tally.axes) {
                    double& value = values[i];
                    value *= axis.like ? observatory_.toShown(*axis.like) : 1;
                    if (axis.logarithmic) value = std::log10(value);
                    if (std::isfinite(value))
                        ranges[i] = {std::min(ranges[i].low, value), std::max(ranges[i].high, value)};
                    ++i;
                }
            }
        }
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            const model::Tally::Axis& axis = tally.axes[i];
            ranges[i] = rangeFor(axis, {}, ranges[i]);
            const auto crosses = [&](const Track& track) { return crossesADecadeOnce(track, i, ranges[i]); };
            if (axis.logarithmic && axis.range && std::ranges::any_of(tracks, crosses)) plan.gradedAxes.push_back(axis);
        }
        Values times(tracks.size());
        std::ranges::transform(tracks, times.begin(),
                               [&](const Track& track) { return timeInABin(tally, ranges, track, horizon_); });
        limitEachSource(plan.observedSteps, times, [&](const Values& own) {
            // A bin's time is wrong by up to a step. That averages out, unless the particles keep pace.
            const bool keepPace = quantile(own, 0.75, std::identity()) < 1.3 * quantile(own, 0.25, std::identity());
            return model_.stepAngle() / (keepPace ? beamRefinement : 1) * middleOf(own);
        });
    }

private:
    static double middleOf(const Values& values) { return quantile(values, 0.5, std::identity()); }

    PathReader readerFor(const Program& program, const Survey::Path& path) const {
        return {model_, program, observatory_.parametersFor(model_.sources[path.source()]), startTime_};
    }

    /// There is a time for each path. `stepFor` is given the finite ones of a source.
    template <class StepFor>
    void limitEachSource(Values& steps, const Values& times, const StepFor& stepFor) const {
        std::vector<Values> bySource(model_.sources.size());
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (std::isfinite(times[i])) bySource[paths_[i].source()].push_back(times[i]);
        }
        for (std::size_t i = 0; i < steps.size(); ++i) {
            if (!bySource[i].empty()) steps[i] = std::min(steps[i], stepFor(bySource[i]));
        }
    }

    const Model& model_;
    Observatory observatory_;
    double startTime_, horizon_;
    std::vector<Survey::Path> paths_;
};

}  // namespace

void planObservedSteps(const Model& model, std::span<const Survey::Path> paths, double startTime, double horizon,
                       Plan& plan) {
    plan.observedSteps.assign(model.sources.size(), HUGE_VAL);
    if (!model.observesSteps()) return;
    const ObservedSteps limits(model, plan, paths, startTime, horizon);
    if (model.stop != Graph::zero) limits.limitForStop(plan.observedSteps);
    for (const model::Tally& tally : model.tallies) {
        if (tally.wall < 0) limits.limitFor(tally, plan);
    }
}

}  // namespace larmor
