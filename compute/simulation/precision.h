#pragma once

#include <string>

#include "formula/program.h"
#include "simulation/survey.h"

namespace larmor {

struct Scaling {
    double lengthScale = 1;
    std::string float32Problem;  ///< why float32 cannot hold this scene; empty if it can
};

inline const std::string stepsRoundedAway =
    "a step is so small beside the distance from the origin that much of it is rounded away";

/// Whether float32 has by now lost enough of the steps of these particles to matter.
bool roundingShows(const Model& model, std::span<const Probe> probes, double time, double dt, Count steps);

/// Picks the kernel's unit of length, and tries the field's code in float32 along the surveyed orbits.
Scaling chooseScaling(const Model& model, const Program& program, std::span<const Survey::Waypoint> waypoints,
                      double startTime, double dt);

}  // namespace larmor
