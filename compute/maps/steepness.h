#pragma once

#include "maps/grid.h"

namespace larmor {

/// A grid of steepness has one cell for this many of its map's, along each axis.
constexpr int steepnessSpacing = 4;

/// In the map's cells.
constexpr int steepnessReach = 8;

/// A coarse, linear grid. It bounds how much each channel of a map changes across one cell, anywhere
/// within `steepnessReach` of a point. The same map gives the same grid.
std::shared_ptr<const Grid> steepnessOf(const std::shared_ptr<const Grid>& map);

}  // namespace larmor
