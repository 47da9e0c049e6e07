#pragma once

#include <memory>

#include "kernel/walls/walls.h"
#include "maps/indexed_mesh.h"

namespace larmor {

/// A mesh as it stands in a scene.
struct PlacedMesh {
    std::shared_ptr<const IndexedMesh> mesh;
    Vec3d origin{};
    double unit = 1;  ///< the mesh's own, in the scene's

    Vec3d toScene(const Vec3d& own) const { return origin + unit * own; }
    double areaOf(int triangle) const { return unit * unit * mesh->areaOf(triangle); }

    bool operator==(const PlacedMesh&) const = default;
};

/// The triangles on which a wall's load is summed: a mesh's own, or some thousands that stand for another shape. Those
/// of an endless plane grow with the distance from its centre, from 1/50 of `sceneSize` out to 1,000 times that size.
PlacedMesh facesOf(const model::Wall& wall, double sceneSize);

}  // namespace larmor
