#pragma once

#include "scene/file_fields.h"

namespace larmor {

/// The file's own report, after what the scene's `scale`, `rotation` and `center` make of it.
ImportReport reportOf(const PlacedFile& placed, const Scene& scene);

}  // namespace larmor
