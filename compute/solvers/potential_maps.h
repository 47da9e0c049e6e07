#pragma once

#include "maps/grid.h"
#include "solvers/boundary.h"
#include "solvers/graded_axis.h"

namespace larmor {

/// The potential of a boundary's charges, as cubic B-splines over graded axes. Within metal it goes on as it comes, so
/// that the field is smooth up to a curved surface.
struct PotentialMaps {
    PotentialMaps() = default;
    PotentialMaps(std::vector<GradedAxis> over, const Assembly& assembly, const Boundary& boundary,
                  std::span<const double> densities, const SolveProgress& progress);

    /// A grid for some sums of the solutions: one for each of its channels.
    Grid sum(std::span<const std::vector<double>> weights) const;

    std::vector<GradedAxis> axes;
    std::vector<std::vector<double>> coefficients;  ///< of each solution, with the first axis fastest
    /// One over the distance from the metal, or over an eighth of a cell on it. It has a node for each coefficient.
    std::shared_ptr<const Grid> nearness;
    double error = 0;  ///< of the interpolation, in 99% of the cells clear of the metal
};

}  // namespace larmor
