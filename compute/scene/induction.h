#pragma once

#include "scene/model.h"

namespace larmor {

/// Adds the E of each changing B to a model that has its sources, unless the scene's own E already does that job.
void addInducedFields(std::span<const Induction> inductions, Model& model);

}  // namespace larmor
