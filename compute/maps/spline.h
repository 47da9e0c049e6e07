#pragma once

#include "maps/grid.h"

namespace larmor {

/// The cubic spline through a grid's values, with not-a-knot ends, so that it is exact for any cubic. Missing nodes
/// stay missing, and end the spline as an edge does.
Grid splineThrough(const Grid& grid);

}  // namespace larmor
