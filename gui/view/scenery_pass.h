#pragma once

#include <QOpenGLFramebufferObject>
#include <optional>

#include "view/facet_pass.h"
#include "view/picture.h"
#include "view/ribbon_pass.h"

namespace larmor {

/// Draws the background, the solids, the slice and the grid, and keeps them for as long as they stay the same.
class SceneryPass {
public:
    /// Returns whether it had to draw. Binds how far away the solids are to SolidsUnit; the colour map must be bound.
    bool update(const Scenery& scenery);

    void copyTo(GLuint framebuffer) const;

    /// For reading how far away the solids are, in the pixels where they may hide something.
    GLuint awayFramebuffer() const { return away_->handle(); }
    QRect hiding() const { return hiding_; }

private:
    void draw();
    void drawSlice();

    /// `macro` chooses the `program`, which is linked only once a scene needs it.
    void drawFacets(std::unique_ptr<QOpenGLShaderProgram>& program, const char* macro, const SolidMesh& mesh,
                    bool glass);
    void bindProgram(QOpenGLShaderProgram& program) const;

    Scenery drawn_;
    QRect hiding_;
    std::unique_ptr<QOpenGLShaderProgram> shaded_ = linkProgram("solid.vert", "solid.frag", "SHADED");
    std::unique_ptr<QOpenGLShaderProgram> distant_ = linkProgram("solid.vert", "solid.frag", "AWAY");
    std::unique_ptr<QOpenGLShaderProgram> sliced_ = linkProgram("solid.vert", "solid.frag", "SLICE");
    std::unique_ptr<QOpenGLShaderProgram> shadedFacets_, distantFacets_;
    FacetPass facets_;
    VertexStream stream_{{3, 4}};
    RibbonPass ribbons_;
    GlTexture sliceTexture_;
    std::optional<QOpenGLFramebufferObject> away_, work_;
    RenderTarget colors_{GL_RGBA8};
};

}  // namespace larmor
