#pragma once

#include "solvers/dense_solver.h"
#include "solvers/patch.h"

namespace larmor {

/// The surfaces of some conductors, in patches. Charge is in units in which its potential is q/r. Densities are listed
/// by solution and then by node, and potentials by solution and then by point.
class Boundary {
public:
    Boundary(SurfacePatch::List patches, bool axial);

    const SurfacePatch::List& patches() const { return patches_; }
    int nodeCount() const { return firstNodes_.back(); }
    int firstNodeOf(std::size_t patch) const { return firstNodes_[patch]; }
    std::vector<Vec3d> nodes() const;

    /// Finds the densities that give the nodes their potentials. A `direct` one is slow to make, and fast to use.
    std::unique_ptr<DenseSolver> solver(bool direct = false) const;

    /// Right up to the surface, and on it. The points of an axial boundary have y = 0 and x ≥ 0.
    std::vector<double> potentialsAt(std::span<const Vec3d> points, std::span<const double> densities,
                                     const SolveProgress& progress = {}) const;

private:
    void fillRow(const Vec3d& node, std::span<double> row) const;

    SurfacePatch::List patches_;
    bool axial_;
    std::vector<int> firstNodes_{0};
};

}  // namespace larmor
