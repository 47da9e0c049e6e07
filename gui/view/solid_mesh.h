#pragma once

#include "view/picture.h"

namespace larmor {

/// As shaders/solid.vert takes it.
struct SolidVertex {
    Vec3<float> position;  ///< in the view's radii, from its target
    Vec3<float> normal;
    float graticule;  ///< 1 on a planet
    QRgb color;
};

/// One of a scenery's Facets, with the colours of its faces that have no load.
struct DressedFacets {
    std::ptrdiff_t index;
    const Facets& facets;
    QColor paint, glass;
};

/// The triangles of the solids, and of the coils and surfaces of files, for one camera. A wall between the eye and the
/// particles that it holds is glass.
struct SolidMesh {
    std::vector<SolidVertex> opaque, glass;
    std::vector<DressedFacets> facets;
    QRect hiding;  ///< the pixels, from the lower left, in which a solid may hide a particle

    /// Their edges go to `edges`.
    static SolidMesh of(const Scenery& scenery, Ribbons& edges);
};

}  // namespace larmor
