#pragma once

#include <span>
#include <string>
#include <vector>

#include "simulation/plan.h"

namespace larmor {

/// Warnings about fields that break Maxwell's equations where the orbits go.
std::vector<std::string> cautionsAboutFields(const Model& model, const Plan& plan,
                                             std::span<const Survey::Waypoint> waypoints, double startTime);

/// Warnings about where particles start.
std::vector<std::string> cautionsAboutBirths(const Scene& scene, const Model& model, std::span<const Probe> births);

/// Throws an InputError if a source of guiding centres gives their E×B drift as its own.
void refuseDoubledDrifts(const Model& model, std::span<const Probe> births);

}  // namespace larmor
