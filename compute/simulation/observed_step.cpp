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

    double forStop() const {
        const Graph& graph = model_.formulas.graph;
        std::vector<Observatory::Output> outputs{{model_.stop, true}};
        for (const NodeId id : graph.reachableFrom({&model_.stop, 1})) {
            if (graph[id].op == Op::Less || graph[id].op == Op::LessEqual) outputs.push_back({id, true});
        }
        const Program program = observatory_.compile(model_.formulas, outputs);
        Values times;
        for (const Survey::Path& path : paths_) times.push_back(timeToStop(readerFor(program, path), path.points));
        return leastOverSources(times, [&](const Values& own) { return 2 * model_.tolerance * middleOf(own); });
    }

    double forTally(const model::Tally& tally) const {
        std::vector<Observatory::Output> outputs;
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
        for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = rangeFor(tally.axes[i], {}, ranges[i]);
        Values times;
        for (const Track& track : tracks) times.push_back(timeInABin(tally, ranges, track, horizon_));
        return leastOverSources(times, [&](const Values& own) {
            // A bin's time is wrong by up to a step. That averages out, unless the particles keep pace.
            const bool keepPace = quantile(own, 0.75, std::identity()) < 1.3 * quantile(own, 0.25, std::identity());
            return model_.stepAngle() / (keepPace ? 7 : 1) * middleOf(own);
        });
    }

private:
    static double middleOf(const Values& values) { return quantile(values, 0.5, std::identity()); }

    PathReader readerFor(const Program& program, const Survey::Path& path) const {
        return {model_, program, observatory_.parametersFor(model_.sources[path.source()]), startTime_};
    }

    /// There is a time for each path. `stepFor` is given the finite ones of a source.
    template <class StepFor>
    double leastOverSources(const Values& times, const StepFor& stepFor) const {
        std::vector<Values> bySource(model_.sources.size());
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (std::isfinite(times[i])) bySource[paths_[i].source()].push_back(times[i]);
        }
        double least = HUGE_VAL;
        for (const Values& own : bySource) least = own.empty() ? least : std::min(least, stepFor(own));
        return least;
    }

    const Model& model_;
    Observatory observatory_;
    double startTime_, horizon_;
    std::vector<Survey::Path> paths_;
};

}  // namespace

double observedStep(const Model& model, const Plan& plan, std::span<const Survey::Path> paths, double startTime,
                    double horizon) {
    if (!model.observesSteps()) return HUGE_VAL;
    const ObservedSteps steps(model, plan, paths, startTime, horizon);
    double step = model.stop != Graph::zero ? steps.forStop() : HUGE_VAL;
    for (const model::Tally& tally : model.tallies) {
        if (tally.wall < 0) step = std::min(step, steps.forTally(tally));
    }
    return step;
}

}  // namespace larmor
