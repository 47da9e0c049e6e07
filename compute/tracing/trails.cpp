#include "tracing/trails.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace larmor {

std::size_t Trails::capacity() const {
    return std::clamp<std::size_t>(100'000 / std::max<std::size_t>(trails_.size(), 1), 100, 50'000);
}

void Trails::follow(Count count, double duration) {
    const bool relaunched = std::exchange(generation_, simulation_.generation()) != simulation_.generation();
    const bool longer = duration > 1.01 * std::exchange(duration_, duration);
    const auto& bold = duration > 0 ? simulation_.model().view.bold : decltype(bold_)();
    const bool sameBold = std::exchange(bold_, bold) == bold;
    if (std::exchange(count_, count) == count && sameBold && !relaunched && !longer) return;
    choose(count);
    beforeSteps();
    // Enough to fill a trail at the automatic step, and no more than a moment's work.
    const auto steps = Count(std::min(duration / std::abs(simulation_.plan().dt), 4.0 * double(capacity())));
    extendEach([&](const OrbitFollower& follower, Count id, const ParticleRecord& now, const OrbitSink& sink) {
        follower.recall(id, now, steps, sink);
    });
}

void Trails::choose(Count count) {
    trails_.clear();
    for (std::size_t source = 0; source < bold_.size(); ++source) {
        const auto [first, all] = simulation_.model().sources[source].spec.range;
        for (const Count number : bold_[source]) {
            if (all > 0) trails_.push_back({.id = first + number % all, .source = source, .bold = true});
        }
    }
    for (const Population& source : simulation_.model().sources) {
        const auto [first, all] = source.spec.range;
        const Count share = std::llround(double(count) * double(all) / double(simulation_.model().particles()));
        const Count own = std::min({all, count, std::max<Count>(share, 1)});
        for (Count i = 0; i < own; ++i) trails_.push_back({first + i * (all / own), source.spec.index});
    }
    records_.resize(trails_.size());
}

void Trails::beforeSteps() {
    for (auto first = trails_.begin(); first != trails_.end();) {
        const auto end = std::find_if(first + 1, trails_.end(),
                                      [&](const Trail& t) { return first->bold || t.source != first->source; });
        simulation_.read(first->id, std::span(records_).subspan(first - trails_.begin(), end - first),
                         end - first > 1 ? first[1].id - first->id : 1);
        first = end;
    }
}

void Trails::afterSteps(Count steps) {
    extendEach([&](const OrbitFollower& follower, Count id, const ParticleRecord& before, const OrbitSink& sink) {
        follower.retrace(id, before, steps, sink);
    });
}

void Trails::extendEach(const Work& work) {
    if (trails_.empty()) return;
    const OrbitFollower follower(simulation_);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, trails_.size(), 4), [&](const auto& part) {
        for (std::size_t i = part.begin(); i < part.end(); ++i) {
            Trail& trail = trails_[i];
            work(follower, trail.id, records_[i], [&](const OrbitPoint& point) { add(trail, point); });
            while (trail.points.size() > 1 && std::abs(simulation_.time() - trail.points[1].time) > duration_)
                trail.points.pop_front();
        }
    });
}

void Trails::add(Trail& trail, const OrbitPoint& point) const {
    std::deque<OrbitPoint>& points = trail.points;
    if (points.size() >= 2 && point.joined && points.back().joined) {
        constexpr double leastCosine = 0.993;
        const OrbitPoint& kept = points[points.size() - 2];
        // A guiding centre's u does not point along its path.
        const bool centres = simulation_.model().guidingCentres;
        const Vec3d before =
            !centres ? kept.state.u : kept.state.x - points[std::max<std::size_t>(points.size(), 3) - 3].state.x;
        const Vec3d after = !centres ? point.state.u : point.state.x - points.back().state.x;
        const bool straight =
            dot(before, after) > leastCosine * length(before) * length(after) || (!centres && before == after);
        if (straight && std::abs(point.time - kept.time) < duration_ / 100) points.pop_back();
    }
    points.push_back(point);
    if (points.size() > capacity()) points.pop_front();
}

}  // namespace larmor
