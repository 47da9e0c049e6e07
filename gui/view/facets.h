#pragma once

#include <memory>
#include <vector>

#include "scene/wall_faces.h"

namespace larmor {

/// A shape that is drawn from its own triangles: a mesh, or a wall with a load.
struct Facets {
    /// A triangle's front is the side from which its corners run anticlockwise.
    enum class Opaque { Neither, Front, Back, Both };

    model::Wall shape;
    PlacedMesh faces;
    Opaque opaque;  ///< from any other side, it is glass
    /// Of each face's load on the colour bar; negative where there is none. Null if the wall shows no load.
    std::shared_ptr<const std::vector<float>> places;
    float coverage = 0;  ///< the share of the faces that have a load

    bool operator==(const Facets&) const = default;
};

}  // namespace larmor
