#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"
#include "support/file_plan.h"

namespace larmor {

inline const std::string openingScene = "radiation-belts";

std::vector<std::string> builtInSceneNames();

/// The built-in scene that a name means, in any letter case. None if a file has that name.
std::optional<std::string> builtInSceneNamed(const std::string& name);

/// Whether a file holds fields or particles, and not a scene.
bool isDataFile(const std::string& path);

/// Reads the scene file at `name` or, if there is no such file, the built-in scene of that name. A file of fields or
/// particles gives a scene that shows it.
Scene loadScene(const std::string& name, const std::vector<std::string>& overrides = {});

/// A plan that reads the scene's data files, and the file that it came from, if `name` is one.
FilePlan filesReadBy(Scene scene, const std::string& name = "");

std::string builtInSceneText(const std::string& name);
Scene loadBuiltInScene(const std::string& name, const std::vector<std::string>& overrides = {});

}  // namespace larmor
