#pragma once

#include "scene/forms.h"
#include "simulation/plan.h"

// Forms of a chosen kind that suit the scene, so that a change of kind in a panel leaves one that still makes sense.
namespace larmor {

/// These give particles much like the first of `source`.
Form similarPosition(const FormKind& kind, const Model& model, const Population& source);
Form similarVelocity(const FormKind& kind, const Model& model, const Population& source);

/// A wall that holds a sphere or, if it is a plane, passes through it.
Form wallRound(const FormKind& kind, const Model& model, const Sphere& sphere);

/// The names of a family's kinds, less those that need an equilibrium where the model has none. A mesh needs a file, so
/// it is among them only as the `present` one.
std::vector<std::string> kindsFor(std::vector<std::string> names, const Model& model, const std::string& present);

}  // namespace larmor
