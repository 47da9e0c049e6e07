#include "view/renderer.h"

#include <QVector3D>
#include <algorithm>

#include "simulation/pacer.h"
#include "view/color_map.h"

namespace larmor {
namespace {

enum TextureUnit { ColorMapUnit, OverlayUnit, ParticlesUnit };

constexpr double splatCost = 1000;  // multiply-adds' worth of time, for the pacer

}  // namespace

Renderer::Renderer(Simulation& simulation)
    : simulation_(simulation),
      softwareOpenGl_(QByteArray(reinterpret_cast<const char*>(gl().glGetString(GL_RENDERER))).contains("pipe")) {
    QImage colors(256, 2, QImage::Format_ARGB32);
    for (int i = 0; i < colors.width(); ++i) {
        colors.setPixelColor(i, 0, mapColor(i / 255.0));
        colors.setPixelColor(i, 1, sourceColor(i));
    }
    defineTexture(colorMap_, GL_RGBA8, colors.size(), colors.constBits());
}

DrawMode Renderer::mode() const {
    if (simulation_.scene().view.draw != DrawMode::Auto) return simulation_.scene().view.draw;
    // Without interop, CUDA's particles stay on the device unless they are too few to see as single pixels.
    const bool costlyPoints = softwareOpenGl_ || (simulation_.backend().name() == "cuda" && !particles().interop());
    return simulation_.model().particles() <= (costlyPoints ? 5'000 : 500'000) ? DrawMode::Points : DrawMode::Density;
}

void Renderer::draw(const Overlay& view, GLuint framebuffer, double adaptation) {
    if (std::exchange(lastMode_, mode()) != mode()) adaptation = 1;
    if (mode() == DrawMode::Points) {
        drawPoints(view, framebuffer, adaptation);
    } else {
        drawDensity(view, framebuffer, adaptation);
    }
    overlay_.draw(view, OverlayUnit);
    checkGl("draw the picture");
}

void Renderer::toneMap(QOpenGLShaderProgram& program, GLuint framebuffer, QSize size) {
    program.setUniformValue("background",
                            QVector3D(viewBackground.redF(), viewBackground.greenF(), viewBackground.blueF()));
    program.setUniformValue("knee", float(exposure_.knee));
    program.setUniformValue("white", float(exposure_.white));
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl().glViewport(0, 0, size.width(), size.height());
    gl().glBindVertexArray(noAttributes_.name());
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
}

float Renderer::colorLevels() const {
    return float(std::clamp(std::floor(0x1p32 / double(simulation_.model().particles() + 1)), 1.0, 255.0));
}

DensityHistogram Renderer::splat(const Overlay& view, double cellSize) {
    Backend& backend = simulation_.backend();
    const Projection projection = view.camera.projection(view.pixels, cellSize);
    const int cells = projection.width * projection.height;
    if (std::size_t(cells) > imageCapacity_) {
        imageCapacity_ = 0;
        // With room to spare, so that dragging the window's corner does not register a buffer at every frame.
        const std::size_t capacity = cells + cells / 4;
        image_.emplace(backend, capacity * sizeof(DensityCell));
        imageCapacity_ = capacity;
    }
    backend.clearImage(*image_, cells);
    Pacer pacer(backend, false);
    for (const Population& source : simulation_.model().sources) {
        const SplatSpec spec{projection, view.colors.coloringFor(simulation_.model(), source), colorLevels()};
        pacer.run(source.spec.range, splatCost,
                  [&](ParticleRange part) { backend.splat(simulation_.store(), part, spec, *image_); });
    }
    return backend.histogram(*image_, cells);
}

void Renderer::drawPoints(const Overlay& view, GLuint framebuffer, double adaptation) {
    // The fewer places that particles are seen in, the larger their discs. A second image, with cells the size of a
    // disc, says how many discs overlap.
    const double places = std::max(1.0, occupiedCells(splat(view, 2 * view.pixelRatio)));
    const double affordable = std::sqrt(1e6 / double(simulation_.model().particles()));  // a million pixels in all
    const double size = view.pixelRatio * std::clamp(std::min(34 * std::pow(places, -0.27), affordable), 1.0, 9.0);
    pointSize_ += adaptation * (size - pointSize_);
    exposure_.approach(Exposure::from(splat(view, std::max(1.0, 0.89 * pointSize_))), adaptation);

    bindTexture(ColorMapUnit, colorMap_);
    gl().glActiveTexture(GL_TEXTURE0 + ParticlesUnit);
    points_.draw(simulation_, view, pointSize_, ColorMapUnit);
    bindTexture(ParticlesUnit, points_.sums());
    pointsToneMap_->bind();
    pointsToneMap_->setUniformValue("sums", ParticlesUnit);
    toneMap(*pointsToneMap_, framebuffer, view.pixels);
}

void Renderer::drawDensity(const Overlay& view, GLuint framebuffer, double adaptation) {
    const int cellSize = std::max(1, qRound(view.pixelRatio * (simulation_.model().particles() < 1'000'000 ? 2 : 1)));
    const DensityHistogram histogram = splat(view, cellSize);
    exposure_.approach(Exposure::from(histogram), adaptation);

    const Projection projection = view.camera.projection(view.pixels, cellSize);
    image_->handBack();
    if (!image_->interop()) {
        staging_.resize(std::size_t(projection.width) * projection.height);
        const std::size_t bytes = staging_.size() * sizeof(DensityCell);
        image_->copyOut(staging_.data(), 0, bytes);
        gl().glBindBuffer(GL_TEXTURE_BUFFER, imageCopy_.name());
        gl().glBufferData(GL_TEXTURE_BUFFER, GLsizeiptr(bytes), staging_.data(), GL_STREAM_DRAW);
    }
    bindTexture(ColorMapUnit, colorMap_);
    bindTexture(ParticlesUnit, imageTexture_, GL_TEXTURE_BUFFER);
    gl().glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, image_->interop() ? image_->openGlName() : imageCopy_.name());

    QOpenGLShaderProgram& program = *densityToneMap_;
    program.bind();
    program.setUniformValue("cells", ParticlesUnit);
    program.setUniformValue("colorMap", ColorMapUnit);
    program.setUniformValue("columns", projection.width);
    program.setUniformValue("rows", projection.height);
    program.setUniformValue("spread", occupiedCells(histogram) < 100 ? int(3 * view.pixelRatio / cellSize) : 0);
    program.setUniformValue("levels", colorLevels());
    program.setUniformValue("bySource", view.colors.quantity == ColorBy::Source);
    if (cellSize == 1) return toneMap(program, framebuffer, view.pixels);

    const QSize cells(projection.width, projection.height);
    coarse_.bind(cells);
    toneMap(program, coarse_.framebuffer(), cells);
    gl().glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl().glBlitFramebuffer(0, 0, cells.width(), cells.height(), 0, 0, cells.width() * cellSize,
                           cells.height() * cellSize, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

}  // namespace larmor
