#pragma once

#include <filesystem>

#include "simulation/wall_loads.h"

namespace larmor {

/// Writes a wall's faces as VTK XML PolyData, with `power_density`, `power_density_error` and `area` for each.
void saveLoad(const std::filesystem::path& path, const WallLoad& load);

}  // namespace larmor
