#pragma once

#include "scene/model.h"

namespace larmor {

/// All that is drawn as a surface: the scene's solids, those of its field models, and its visible walls.
std::vector<model::Solid> solidsOf(const Scene& scene, const Model& model);

}  // namespace larmor
