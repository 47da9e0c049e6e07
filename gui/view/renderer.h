#pragma once

#include "view/density_image.h"
#include "view/exposure.h"
#include "view/layer_pass.h"
#include "view/point_pass.h"
#include "view/scenery_pass.h"

namespace larmor {

/// Draws a simulation, whose particles are in a SharedBuffer. The simulation must outlive it.
class Renderer {
public:
    explicit Renderer(Simulation& simulation) : simulation_(simulation), density_(simulation) {}

    /// Draws into any framebuffer. `adaptation` is how far the exposure moves toward this picture's: 1 is all the way.
    void draw(const Picture& picture, GLuint framebuffer, double adaptation);

    /// With very many particles, leaves `steps` for the next draw() to take, which saves a pass over them. Returns
    /// whether it did. The rest of that picture is then of the moment before those steps.
    bool defer(std::function<void()> steps) { return density_.defer(std::move(steps)); }

    /// Draws, and reads the picture. It is valid until the next call.
    const QImage& photograph(const Picture& picture, double adaptation);

    /// Reads what has been drawn into a framebuffer, likewise.
    const QImage& read(GLuint framebuffer, QSize pixels);

    /// The particle that the last picture shows nearest to a place, in points from its top left; none if that is far.
    std::optional<Count> pick(QPointF place);

    /// Of the last picture: the scene's way of drawing or, if that is automatic, the one that suits the count and the
    /// machine.
    DrawMode mode() const { return mode_; }

    const SharedBuffer& particles() const { return dynamic_cast<const SharedBuffer&>(simulation_.store().memory()); }

private:
    DrawMode modeFor(const Canvas& canvas) const;
    void bindColorMap(const Palette& palette, ColorBy quantity, Sliced sliced);
    void drawSample(const Picture& picture, QPointF shift, GLuint framebuffer, double adaptation);
    DensityHistogram splat(const ColorScale& colors, double cellSize);

    // These two fill the layer, and return the pixels across one of its cells.
    int drawPoints(const ColorScale& colors, double adaptation);
    int drawDensity(const ColorScale& colors, double adaptation);
    void toneMap(QOpenGLShaderProgram& program, QSize cells);

    Simulation& simulation_;
    DensityImage density_;
    PointPass points_;
    SceneryPass scenery_;
    RibbonPass ribbons_;
    LayerPass layers_;
    std::unique_ptr<QOpenGLShaderProgram> pointsToneMap_ = linkProgram("screen.vert", "tone_map.frag", "POINTS");
    std::unique_ptr<QOpenGLShaderProgram> densityToneMap_ = linkProgram("screen.vert", "tone_map.frag", "DENSITY");
    std::unique_ptr<QOpenGLShaderProgram> neighboursToneMap_ =
        linkProgram("screen.vert", "tone_map.frag", "NEIGHBOURS");
    GlVertexArray noAttributes_;
    GlTexture colorMap_;
    std::optional<std::tuple<Palette, ColorBy, Sliced>> mapped_;
    double opacity_ = 1;
    Buffer* shades_ = nullptr;
    RenderTarget layer_{GL_RGBA8};  ///< the particles alone
    RenderTarget spare_{GL_RGBA8};  ///< one sample, or a picture turned over for reading
    RenderTarget own_{GL_RGBA8};
    QImage read_;

    Scenery view_;  ///< of the sample being drawn
    Exposure exposure_;
    double pointSize_ = 1;
    DrawMode mode_ = DrawMode::Auto;
};

}  // namespace larmor
