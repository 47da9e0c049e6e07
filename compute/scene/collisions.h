#pragma once

#include "scene/model.h"

namespace larmor {

/// Adds the scene's [[collision]] entries to a model that has its fields and its run.
void resolveCollisions(const Scene& scene, const Quantities& quantities, Model& model);

}  // namespace larmor
