#pragma once

#include <span>
#include <vector>

#include "scene/model.h"

namespace larmor {

/// One particle out of a sample.
struct Probe {
    Particle<double> state;
    std::size_t source;
};

/// What a few trial orbits meet. Times count from the survey's start, and are never negative.
struct Survey {
    /// At `time`, something changes at `rate` radians or e-foldings in a unit of time.
    struct Demand {
        double time;
        double rate;
        double gyrofrequency;  ///< one of the rates; `rate` is the largest
        bool onWayToMirror = false;
    };

    struct Waypoint {
        double time;
        Probe probe;
    };

    /// Every step of one orbit, from its start.
    struct Path {
        std::vector<Waypoint> points;
        bool ends = false;  ///< on a wall, or off a map

        std::size_t source() const { return points[0].probe.source; }
    };

    std::vector<Demand> demands;
    std::vector<Waypoint> waypoints;  ///< a selection
    std::vector<Path> paths;          ///< only if the model observes steps
    double bounceRate = 0;            ///< the highest, of hits on walls that reflect or wrap
};

/// The angle that automatic dt lets the fastest change go through in a step. Boris's phase error is θ²/12 = 0.08% of
/// it.
constexpr double anglePerStep = 0.1;

/// A run with no set end is taken to last this many steps.
constexpr double openEndedSteps = 1e6;

/// |q|B/γm.
double gyrofrequency(const Model& model, const Probe& probe, const Vec3d& magnetic);

/// Looks ahead from `probes` at `startTime`, for at most `horizon`, which may be infinite. Some milliseconds of work:
/// a few orbits are traced with a step that adapts, and field lines are followed to the mirror points of others, which
/// can lie too many gyrations away to trace.
Survey surveyOrbits(const Model& model, std::span<const Probe> probes, double startTime, double horizon);

}  // namespace larmor
