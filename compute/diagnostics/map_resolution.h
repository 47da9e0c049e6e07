#pragma once

#include <optional>
#include <span>

#include "simulation/survey.h"

namespace larmor {

/// The error that interpolating the scene's maps leaves in its field, as a share of the field, which nine in ten of the
/// places stay below. It is judged from how the field changes when every other node is left out. Empty if there is no
/// map that has enough nodes for that.
std::optional<double> interpolationError(const Model& model, std::span<const Probe> places, double time);

}  // namespace larmor
