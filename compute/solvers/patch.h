#pragma once

#include <memory>
#include <span>

#include "solvers/surface_part.h"

namespace larmor {

/// A boundary element: a part of a conductor's surface, whose charge density is given at a few nodes.
class SurfacePatch {
public:
    /// How far the potential beside it may be off, for want of a cut across one coordinate.
    struct Roughness {
        double volts = 0;
        int coordinate = 0;
    };

    using List = std::vector<std::shared_ptr<const SurfacePatch>>;

    SurfacePatch() = default;
    SurfacePatch(const SurfacePatch&) = delete;
    SurfacePatch& operator=(const SurfacePatch&) = delete;
    virtual ~SurfacePatch() = default;

    virtual void walk(PatchWalk& walk, int state) const = 0;

    /// `density` is at its nodes, in units in which a charge's potential is q/r.
    virtual Roughness roughnessOf(std::span<const double> density) const = 0;

    /// In two. Without a coordinate, across its length.
    virtual List split(int coordinate = -1) const = 0;

    /// A point of it that is no node.
    virtual Vec3d trialPoint() const = 0;

    int conductor = 0;
    Vec3d center{};
    double size = 0, width = 0;  ///< its greatest and least extent
    std::vector<Vec3d> nodes;
    std::vector<PatchPoint> fromAfar;  ///< its quadrature, for a point that `isFar`

    /// A quadrature is then good to about 1e-5.
    static bool isFar(double size, double distance2) { return size * size < 0.5 * distance2; }
};

/// The first, coarse patches of a conductor, with polynomial densities on its exact shape. `axial` ones are rings.
SurfacePatch::List smoothPatchesOf(const Conductor& conductor, int number, bool axial);

/// The same for a mesh. Each has an even density, over any number of triangles or over a part of one.
SurfacePatch::List meshPatchesOf(const Conductor& conductor, int number);

inline SurfacePatch::List patchesOf(const Conductor& conductor, int number, bool axial) {
    return conductor.mesh ? meshPatchesOf(conductor, number) : smoothPatchesOf(conductor, number, axial);
}

}  // namespace larmor
