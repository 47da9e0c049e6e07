#pragma once

#include <array>
#include <vector>

#include "formats/tables/axis.h"
#include "maps/grid.h"

namespace larmor {

/// How many nodes each axis has once it is even: enough for its finest spacing, unless the map would grow too much.
std::array<int, 3> evenNodeCounts(const std::vector<TableAxis>& axes);

/// Interpolates one axis of `grid` linearly, from `planes` to `nodes` even nodes over the same span.
void resample(Grid& grid, int axis, const std::vector<double>& planes, int nodes);

}  // namespace larmor
