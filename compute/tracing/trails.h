#pragma once

#include <deque>

#include "tracing/orbit_follower.h"

namespace larmor {

struct Trail {
    Count id;
    std::size_t source;
    std::deque<OrbitPoint> points;  ///< the last is where the particle is now
    bool bold = false;
};

/// The recent paths of a few particles, spread over every source, with a point for about every 7° of turn. The scene's
/// bold orbits come first.
class Trails {
public:
    /// The simulation must outlive this.
    explicit Trails(Simulation& simulation) : simulation_(simulation) {}

    /// Call after the scene has changed. New trails start with as much of their past as can be worked out.
    void follow(Count count, double duration);

    /// Call round each advance of the simulation.
    void beforeSteps();
    void afterSteps(Count steps);

    const std::vector<Trail>& all() const { return trails_; }
    double duration() const { return duration_; }

    /// The most points that a trail keeps. One that has as many is cut short, not coarsened.
    std::size_t capacity() const;

private:
    using Work = std::function<void(const OrbitFollower&, Count id, const ParticleRecord&, const OrbitSink&)>;

    void choose(Count count);
    void extendEach(const Work& work);
    void add(Trail& trail, const OrbitPoint& point) const;

    Simulation& simulation_;
    std::vector<Trail> trails_;
    std::vector<ParticleRecord> records_;
    std::vector<std::vector<Count>> bold_;
    Count count_ = 0;
    double duration_ = 0;
    int generation_ = 0;
};

}  // namespace larmor
