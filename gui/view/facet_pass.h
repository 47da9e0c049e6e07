#pragma once

#include <list>
#include <span>

#include "view/gl.h"
#include "view/solid_mesh.h"

namespace larmor {

/// Draws Facets. Their triangles stay in OpenGL's memory, so a camera that moves round millions sends none again.
class FacetPass {
public:
    /// Sends what is new, and frees what is no longer shown.
    void update(std::span<const Facets> all);

    /// The opaque sides, or else the glass ones, with a bound program of solid.frag for facets.
    void draw(QOpenGLShaderProgram& program, std::span<const DressedFacets> all, const Camera& camera, bool glass);

private:
    struct Sent {
        std::shared_ptr<const IndexedMesh> mesh;
        GlVertexArray attributes;
        GlBuffer vertices, triangles;
        std::shared_ptr<const std::vector<float>> places;
        GlTexture texture;  ///< of the places, row after row
    };

    static void sendMesh(Sent& sent, const std::shared_ptr<const IndexedMesh>& mesh);
    static void sendPlaces(Sent& sent, const std::shared_ptr<const std::vector<float>>& places);

    std::list<Sent> sent_;  ///< for each of the scenery's Facets
};

}  // namespace larmor
