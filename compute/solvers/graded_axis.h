#pragma once

#include <vector>

#include "solvers/assembly.h"

namespace larmor {

/// One axis of a grid that is fine only where it must be, and reaches to infinity. It is cut into slabs at the metal's
/// flat faces. Each slab has a spline of its own, so the field may jump at a face and is smooth on either side.
struct GradedAxis {
    /// At x, the grid's coordinate is offset + growth·log|(x − low)/(x − high)| + density·(x − low), in cells.
    struct Slab {
        double from, to;
        double entry;  ///< `from`, but a trace into the metal, so that a point on a face is in the vacuum
        double low, high, growth, density, offset;
        int first, cells;  ///< it has three more coefficients than cells

        double cellAt(double x) const;
        double cellsPerLength(double x) const;
        double placeOf(double cell) const;
    };

    std::vector<Slab> slabs;

    int coefficients() const { return slabs.back().first + slabs.back().cells + 3; }
};

/// Over r and z, or x, y and z. They are made coarser until they have at most `mostNodes`, if that can be.
std::vector<GradedAxis> axesFor(const Assembly& assembly, double mostNodes);

}  // namespace larmor
