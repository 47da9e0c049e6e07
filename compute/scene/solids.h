#pragma once

#include "scene/model.h"

namespace larmor {

/// All that is drawn as a surface: the scene's solids, those of its field models, and its visible walls.
std::vector<model::Solid> solidsOf(const Scene& scene, const Model& model, double time);

/// A file whose curves are drawn, and the sign of its scale.
struct DrawnFile {
    PlacedFile placed;
    int sense;

    bool operator==(const DrawnFile&) const = default;
};

std::vector<DrawnFile> drawnFilesOf(const Scene& scene, const Model& model, double time);

/// Those of one field: its coils, or its planet.
std::vector<model::Solid> solidsOf(const Field& field, const Scene& scene, const Quantities& quantities);

/// The radius about its centre that holds a shape; 0 for a plane with no edge.
double reachOf(const model::Wall& shape);

/// About x, then y, then z.
Vec3d turned(Vec3d v, const Vec3d& angles);

}  // namespace larmor
