#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernel/math/interpolation.h"

namespace larmor {

/// Three numbers at each node of an even grid of one, two or three axes. The first axis runs fastest.
struct Grid {
    int rank = 0;
    std::array<int, 3> nodes{1, 1, 1};  ///< at least 2 along each of the first `rank` axes
    std::vector<Vec3d> values;          ///< all three are NaN at a node that is missing
    /// The values are a cubic B-spline's coefficients, and each axis has one more at either end than `nodes` says.
    bool cubic = false;
};

constexpr int gridOutputs = 5;  ///< the numbers in a GridSample

/// A grid as a formula reads it.
struct GridLookup {
    std::shared_ptr<const Grid> grid;
    bool zeroOutside = false;  ///< or else a particle that gets there is lost

    /// For float and double. Writes `gridOutputs` numbers.
    template <class Real>
    void sample(const Vec3<Real>& point, Real* results) const;

    GridSample<double> at(const Vec3d& point) const;

    /// In multiply-adds, waiting for memory included.
    int cost() const { return grid->cubic ? 25 << 2 * grid->rank : 50 * grid->rank; }

    bool operator==(const GridLookup&) const = default;
};

}  // namespace larmor
