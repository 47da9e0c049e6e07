#pragma once

#include "kernel/births/sampling.h"
#include "kernel/walls/walls.h"
#include "maps/indexed_mesh.h"
#include "scene/file_fields.h"

namespace larmor {

/// Checks a wall, and works out its numbers. Only a cache holds its mesh, until the caller takes a share of it.
model::Wall resolveWall(const scene::Wall& typed, const Quantities& quantities, std::span<const PlacedFile> files);

/// The shape of a mesh whose origin is at `center`, and whose given vertices were in units of `lengthUnit`.
model::Wall meshWall(const IndexedMesh& mesh, const Vec3d& center = {}, double lengthUnit = 1);

/// What was understood of the file of a shape that is a mesh.
ImportReport meshReportOf(const Form& shape, const Quantities& quantities);

namespace model {

/// A surface to draw.
struct Solid {
    Wall shape;
    Look look;
    int sense = 0;  ///< of its current
    std::optional<Interval> arc;
    std::shared_ptr<const IndexedMesh> mesh = IndexedMesh::owning(shape.mesh);
    std::optional<int> polarity;  ///< the sign of an electrode's voltage

    bool operator==(const Solid&) const = default;
};

}  // namespace model

model::Solid resolveSolid(const scene::Solid& solid, const Quantities& quantities,
                          std::span<const PlacedFile> files = {});

/// What to call a wall in a table or a message.
std::string labelOf(const scene::Wall& wall, std::size_t index);

}  // namespace larmor
