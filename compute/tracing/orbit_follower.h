#pragma once

#include <functional>

#include "cpu/simd_push.h"
#include "simulation/simulation.h"

namespace larmor {

struct OrbitPoint {
    double time;
    Particle<double> state;
    bool joined;  ///< to the point before; not after a birth or a periodic wall
};

using OrbitSink = std::function<void(const OrbitPoint&)>;

/// Records the steps of single particles, since a launch keeps only where they end. Each goes through the step loop
/// again on the host, in float64, with a recorder in its observer. Serves any thread, until the simulation's fields
/// change.
class OrbitFollower {
public:
    explicit OrbitFollower(const Simulation& simulation);

    /// Gives each point of the last `steps` steps. `before` is the particle as it was before them.
    void retrace(Count id, const ParticleRecord& before, Count steps, const OrbitSink& sink) const;

    /// Finds the particle's past by going backward from `now`: at most `steps`, and no further than its birth or the
    /// last change of the fields. Gives the earliest point first.
    void recall(Count id, const ParticleRecord& now, Count steps, const OrbitSink& sink) const;

private:
    double timeOf(Count step) const;

    /// Goes from one step to another, forward or backward, and gives the points after each step and at each wall.
    void record(Count id, ParticleRecord own, Count from, Count to, const OrbitSink& sink) const;

    const Simulation& simulation_;
    BlockKernel kernel_;
};

}  // namespace larmor
