#pragma once

#include "formats/importer.h"
#include "scene/scene.h"

namespace larmor {

/// A scene that shows what a file of fields or of particles holds, with a source and a camera to suit it. Of Larmor's
/// own openPMD output, it is the scene that made it.
Scene starterScene(const std::string& path, FileFormat format, const std::vector<std::string>& overrides);

}  // namespace larmor
