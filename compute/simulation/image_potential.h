#pragma once

#include <span>

#include "kernel/charge/charge_grid.h"
#include "solvers/image_charges.h"

namespace larmor {

/// Where a grid of space charge stands in the scene.
struct ChargeFrame {
    GridShape shape;
    Vec3d origin;
    std::array<Vec3d, 3> axes;
    Vec3d cell;
    /// The cells at each end that hold no particle, and so may lie in metal, where the images' potential has a kink.
    Vec3d spare{};

    Vec3d toScene(const Vec3d& cells) const {
        return origin + (cells.x * cell.x) * axes[0] + (cells.y * cell.y) * axes[1] + (cells.z * cell.z) * axes[2];
    }

    Vec3d toCells(const Vec3d& point) const {
        return {dot(point - origin, axes[0]) / cell.x, dot(point - origin, axes[1]) / cell.y,
                dot(point - origin, axes[2]) / cell.z};
    }
};

/// Adds the potential of the charge that the grid's draws onto the electrodes. That is smooth, so it is worked out on a
/// coarser lattice. `potential` is the solution of the `problem`, whose cells may be longer than the frame's.
/// Returns the images' potential alone on a `wide` grid.
std::vector<float> addImagePotential(const ImageCharges& images, const ChargeFrame& frame, const ChargeFrame& wide,
                                     const PoissonProblem& problem, std::span<const unsigned long long> sums,
                                     std::span<float> potential);

}  // namespace larmor
