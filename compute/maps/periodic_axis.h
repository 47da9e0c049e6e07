#pragma once

#include "maps/field_map.h"

// A map that repeats round the z axis holds one period, and a little of the next on either side.
namespace larmor {

/// Nodes of the next period at either end, over which a spline forgets its end.
constexpr int periodOverlap = 5;

/// Along φ, with `cells` in the period that begins at `start`.
MapAxis periodicAxis(double start, int periods, int cells);

/// The `cells` of such an axis.
inline int cellsInPeriod(const MapAxis& axis) {
    return axis.nodes - 2 * periodOverlap - 1;
}

/// The nodes for such an axis, from a grid whose first `cells` planes along it are one period.
Grid withOverlap(const Grid& grid, int axis, int cells);

}  // namespace larmor
