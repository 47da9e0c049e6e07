#pragma once

#include <optional>

#include "formats/import.h"
#include "maps/field_map.h"

namespace larmor {

/// Makes a table along φ go on round the z axis if it holds a whole period, with or without the plane that closes it.
/// Any other covers its own sector alone. `periods` is what the scene says. A map with no φ is left as it is.
void closeRoundAxis(FieldMap& map, std::optional<int> periods, const std::string& name, ImportReport& report);

}  // namespace larmor
