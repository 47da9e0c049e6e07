#pragma once

#include <vector>

#include "simulation/simulation.h"
#include "view/gl.h"
#include "view/overlay.h"

namespace larmor {

/// Draws each particle as a disc, with the SoA arrays as vertex attributes, and sums the discs in a float texture.
class PointPass {
public:
    /// The colour map must be bound to `colorMapUnit`.
    void draw(Simulation& simulation, const Overlay& view, double pointSize, int colorMapUnit);

    const GlTexture& sums() const { return target_.texture(); }

private:
    void setView(const Overlay& view);
    void setColoring(const Coloring& coloring);
    void drawRange(const ParticleStore& store, ParticleRange range);

    std::unique_ptr<QOpenGLShaderProgram> program_ = linkProgram("points.vert", "points.frag");
    RenderTarget target_{GL_RGBA32F};  // 16-bit floats stop counting at 2,048
    GlVertexArray attributes_;
    GlBuffer copy_;
    std::vector<std::byte> staging_;
};

}  // namespace larmor
