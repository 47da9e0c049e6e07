#pragma once

#include <optional>
#include <vector>

#include "simulation/simulation.h"
#include "view/exposure.h"
#include "view/overlay_pass.h"
#include "view/point_pass.h"
#include "view/shared_buffer.h"

namespace larmor {

/// Draws a simulation, whose particles are in a SharedBuffer, into any framebuffer. The simulation must outlive it.
class Renderer {
public:
    explicit Renderer(Simulation& simulation);

    /// The scene's way of drawing or, if that is automatic, the one that suits the count and the machine.
    DrawMode mode() const;

    /// `adaptation` is how far the exposure moves toward this picture's: 1 is all the way.
    void draw(const Overlay& view, GLuint framebuffer, double adaptation);

    const SharedBuffer& particles() const { return dynamic_cast<const SharedBuffer&>(simulation_.store().memory()); }

private:
    DensityHistogram splat(const Overlay& view, double cellSize);
    void drawPoints(const Overlay& view, GLuint framebuffer, double adaptation);
    void drawDensity(const Overlay& view, GLuint framebuffer, double adaptation);
    void toneMap(QOpenGLShaderProgram& program, GLuint framebuffer, QSize size);
    float colorLevels() const;

    Simulation& simulation_;
    bool softwareOpenGl_;
    PointPass points_;
    std::unique_ptr<QOpenGLShaderProgram> pointsToneMap_ = linkProgram("screen.vert", "tone_map.frag", "POINTS");
    std::unique_ptr<QOpenGLShaderProgram> densityToneMap_ = linkProgram("screen.vert", "tone_map.frag", "DENSITY");
    GlVertexArray noAttributes_;
    GlTexture colorMap_;
    OverlayPass overlay_;
    RenderTarget coarse_{GL_RGBA8};  ///< a pixel for each cell, where cells are larger than pixels

    std::optional<SharedBuffer> image_;
    std::size_t imageCapacity_ = 0;
    GlTexture imageTexture_;
    GlBuffer imageCopy_;
    std::vector<DensityCell> staging_;

    Exposure exposure_;
    double pointSize_ = 1;
    DrawMode lastMode_ = DrawMode::Auto;
};

}  // namespace larmor
