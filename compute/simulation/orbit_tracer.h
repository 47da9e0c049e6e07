#pragma once

#include <optional>
#include <vector>

#include "simulation/field_sampler.h"
#include "simulation/survey.h"

namespace larmor {

/// Whether a straight move meets a wall that does more than count.
bool meetsWall(const Model& model, const Vec3d& start, const Vec3d& move);

/// Of a straight move, before a wall absorbs it; more than 1 if none does.
double shareBeforeWall(const Model& model, const Vec3d& start, const Vec3d& move);

/// Follows single particles on the host with a step that adapts, to find out what they meet.
class OrbitTracer {
public:
    OrbitTracer(const Model& model, double startTime, double horizon);

    /// The demands and waypoints of one orbit, in at most `steps` steps.
    Survey trace(Probe probe, int steps);

    /// The nodes that each step evaluates.
    int varyingNodes() const { return varyingNodes_; }

private:
    /// The argument of a function that can vary much faster than its effect on the orbit shows.
    struct Argument {
        NodeId node;
        double radian;  ///< the change that counts as one; 0 where that is as large as the argument itself
        double last = 0;
    };

    double argumentChange() const;
    void acceptArguments();
    std::optional<double> passWalls(Particle<double>& p, const Vec3d& u, double time, int& hits) const;
    double firstStep(const Particle<double>& p) const;

    const Model& model_;
    FieldSampler sampler_;
    double startTime_;
    double horizon_;
    int varyingNodes_ = 0;
    std::vector<Argument> arguments_;
};

}  // namespace larmor
