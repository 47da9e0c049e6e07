#pragma once

#include "simulation/wall_loads.h"

namespace larmor {

/// From the densities and errors of the faces.
WallLoad::Peak peakOf(const WallLoad& load);

}  // namespace larmor
