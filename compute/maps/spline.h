#pragma once

#include "maps/grid.h"

namespace larmor {

/// A spline through a step or a kink would ring. One that expects them rounds them off instead, over two cells.
enum class Edges { Smooth, MayBeHard };

/// The cubic spline through a grid's values, with not-a-knot ends, so that it is exact for any cubic. Missing nodes end
/// the spline as the grid's own ends do. It covers every cell that has all its corners, and bridges holes of two nodes
/// or fewer.
Grid splineThrough(const Grid& grid, Edges edges = Edges::Smooth);

}  // namespace larmor
