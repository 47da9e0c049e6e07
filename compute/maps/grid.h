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
    /// If not 0, this is no grid: the values are the series of kernel/math/harmonics.h, of this degree at the most.
    int degree = 0;
    bool endless = false;  ///< no point of space lies off it
    bool narrow = false;   ///< see `narrowed`
};

/// Rounds a grid's values to float32. A GPU then keeps them so in any run, which halves what it must fetch, and
/// still sums them in the run's precision. It is for a grid whose own error is far above that rounding.
Grid narrowed(Grid grid);

/// How often to differentiate along each axis of a grid, in cells.
using Orders = std::array<int, 3>;

constexpr int highestOrder = 2;  ///< along all axes together

/// One of a grid's three numbers, or a derivative of it.
struct GridTerm {
    int channel = 0;
    Orders orders{};

    auto operator<=>(const GridTerm&) const = default;
};

/// A grid as a formula reads it.
struct GridLookup {
    std::shared_ptr<const Grid> grid;
    bool zeroOutside = false;  ///< or else a particle that gets there is lost

    Vec3d at(const Vec3d& point, const Orders& orders = {}) const;

    /// Whether a particle can be lost by leaving it.
    bool hasEdge() const { return !zeroOutside && grid->degree == 0 && !grid->endless; }

    /// In multiply-adds, waiting for memory included.
    int cost() const {
        return grid->degree > 0 ? 5 * grid->degree * grid->degree
               : grid->cubic    ? 25 << 2 * grid->rank
                                : 50 * grid->rank;
    }

    bool operator==(const GridLookup&) const = default;
};

inline double channelOf(const Vec3d& node, int channel) {
    return channel == 0 ? node.x : channel == 1 ? node.y : node.z;
}

}  // namespace larmor
