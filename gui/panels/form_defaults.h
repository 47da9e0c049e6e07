#pragma once

#include <string>

#include "scene/model.h"

namespace larmor {

/// A position or a velocity of another kind that gives particles much like the first of `source`, so that changing
/// the kind in the panel leaves a scene that still makes sense.
Form similarForm(const std::string& kind, const Model& model, const Population& source);

}  // namespace larmor
