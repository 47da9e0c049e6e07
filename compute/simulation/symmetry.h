#pragma once

#include <optional>
#include <string>

#include "simulation/plan.h"

namespace larmor {

/// The first turn or shift along the fields' own axes whose canonical momentum is conserved. Each is tried at points
/// across the orbits' extent, with the vector potential that the scene gives.
std::optional<Symmetry> findSymmetry(const Model& model, const Plan& plan);

/// "about z", "along (0.6, 0, 0.8)".
std::string describe(const Symmetry& symmetry);

}  // namespace larmor
