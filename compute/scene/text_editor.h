#pragma once

#include <string>

#include "scene/scene.h"

namespace larmor {

/// The text of a scene file, with only those values changed in which `scene` differs. Comments, order, spelling and
/// inline tables stay. The result is for a file named `fileName`, from whose folder relative paths count.
std::string editedText(const std::string& text, const Scene& scene, const std::string& fileName);

}  // namespace larmor
