#pragma once

#include <vector>

#include "simulation/simulation.h"
#include "view/gl.h"
#include "view/picture.h"

namespace larmor {

/// Draws each particle as a disc, with the SoA arrays as vertex attributes, and sums the discs in a float texture.
class PointPass {
public:
    /// The colour map and the solids must be bound.
    void draw(Simulation& simulation, const Scenery& view, const ColorScale& colors, Buffer* shades, double pointSize);

    const GlTexture& sums() const { return target_.texture(); }

private:
    void setView(const Camera& camera, QSizeF screen);
    void setColoring(const Coloring& coloring);
    void setShades(Buffer* shades, ParticleRange range);
    void setWeights(const Simulation& simulation, const Population& source, ParticleRange range);
    void drawRange(const ParticleStore& store, ParticleRange range);

    std::unique_ptr<QOpenGLShaderProgram> program_ = linkProgram("points.vert", "points.frag");
    RenderTarget target_{GL_RGBA32F};  // 16-bit floats stop counting at 2,048
    GlVertexArray attributes_;
    GlBuffer copy_, shades_, weights_;
    std::vector<std::byte> staging_;
};

}  // namespace larmor
