#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace larmor {

inline const std::string openingScene = "radiation-belts";

std::vector<std::string> builtInSceneNames();

/// Reads the scene file at `name` or, if there is no such file, the built-in scene of that name.
Scene loadScene(const std::string& name, const std::vector<std::string>& overrides = {});

Scene loadBuiltInScene(const std::string& name, const std::vector<std::string>& overrides = {});

}  // namespace larmor
