#pragma once

#include "solvers/assembly.h"
#include "solvers/boundary.h"

namespace larmor {

/// The charge that particles draw onto some conductors. Places are in the scene's coordinates.
class ImageCharges {
public:
    /// Where particles start; the metal is resolved most finely there.
    struct Focus {
        Vec3d center;
        double radius;

        bool operator==(const Focus&) const = default;
    };

    ImageCharges(std::vector<Conductor> conductors, std::span<const Focus> foci);

    const std::vector<Vec3d>& nodes() const { return nodes_; }

    /// The potential at `points` of the charges that cancel a potential at the nodes.
    std::vector<double> potentialsAt(std::vector<Vec3d> points, std::span<const double> atNodes) const;

private:
    Assembly assembly_;
    Boundary boundary_;
    std::unique_ptr<DenseSolver> solver_;
    std::vector<Vec3d> nodes_;
};

}  // namespace larmor
