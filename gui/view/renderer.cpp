#include "view/renderer.h"

#include <algorithm>

namespace larmor {

namespace {

/// Nothing shows outside the axes of a graph.
void clearRoundFrame(const Scenery& scenery) {
    const QSize pixels = scenery.canvas.pixels;
    const double line = scenery.canvas.figure ? 0 : scenery.canvas.pixelRatio;
    const QRect frame = scenery.camera.frameOn(pixels).adjusted(-line, -line, line, line).toAlignedRect();
    const QColor background = scenery.background();
    gl().glClearColor(background.redF(), background.greenF(), background.blueF(), background.alphaF());
    gl().glEnable(GL_SCISSOR_TEST);
    for (const QRect& area : QRegion(QRect({}, pixels)) - frame) {
        gl().glScissor(area.left(), pixels.height() - 1 - area.bottom(), area.width(), area.height());
        gl().glClear(GL_COLOR_BUFFER_BIT);
    }
    gl().glDisable(GL_SCISSOR_TEST);
}

}  // namespace

DrawMode Renderer::modeFor(const Canvas& canvas) const {
    if (simulation_.scene().view.draw != DrawMode::Auto) return simulation_.scene().view.draw;
    // Without interop, CUDA's particles stay on the device unless they are too few to see as single pixels.
    const bool costlyPoints = isSoftwareOpenGl() || (simulation_.backend().isCuda() && !particles().interop());
    return simulation_.model().particles() <= (costlyPoints && !canvas.exported ? 5'000 : 500'000) ? DrawMode::Points
                                                                                                   : DrawMode::Density;
}

void Renderer::bindColorMap(const Palette& palette, ColorBy quantity, Sliced sliced) {
    if (const std::tuple wanted(palette, quantity, sliced); std::exchange(mapped_, wanted) != wanted) {
        QImage colors(256, 4, QImage::Format_ARGB32);
        for (int i = 0; i < colors.width(); ++i) {
            colors.setPixelColor(i, 0, palette.mapped(i / 255.0));
            colors.setPixelColor(i, 1, palette.kind(quantity, i));
            colors.setPixelColor(i, 2, palette.slice(sliced, i / 255.0));
            colors.setPixelColor(i, 3, palette.heat(i / 255.0));
        }
        defineTexture(colorMap_, GL_RGBA8, colors.size(), colors.constBits());
    }
    bindTexture(ColorMapUnit, colorMap_.name());
}

void Renderer::draw(const Picture& picture, GLuint framebuffer, double adaptation) {
    const Canvas& canvas = picture.scenery.canvas;
    if (std::exchange(mode_, modeFor(canvas)) != modeFor(canvas)) adaptation = 1;
    bindColorMap(picture.scenery.palette, picture.colors.quantity, picture.overlay.words.slice);
    shades_ = picture.shades;
    opacity_ = picture.opacity;
    // Supersampling averages pictures that are shifted by parts of a pixel, and so needs no larger one.
    for (int i = 0; i < canvas.samples * canvas.samples; ++i) {
        const int row = i / canvas.samples;
        const QPointF shift =
            (QPointF(i % canvas.samples, row) + QPointF(0.5, 0.5)) / canvas.samples - QPointF(0.5, 0.5);
        if (i == 0) {
            drawSample(picture, shift, framebuffer, adaptation);
            continue;
        }
        spare_.bind(canvas.pixels);
        drawSample(picture, shift, spare_.framebuffer(), 0);
        gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        gl().glBlendColor(0, 0, 0, 1.0F / float(i + 1));
        const Blending mean(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
        layers_.draw(spare_.texture().name(), {{}, canvas.pixels});
    }
    gl().glViewport(0, 0, canvas.pixels.width(), canvas.pixels.height());
    ribbons_.draw(picture.lines, canvas.pixels);
    if (picture.scenery.axes && picture.scenery.camera.isSheet()) clearRoundFrame(picture.scenery);
    if (!picture.bare) {
        layers_.draw(picture.overlay);
        layers_.draw(picture.stickers, canvas);
    }
    checkGl("draw the picture");
}

void Renderer::drawSample(const Picture& picture, QPointF shift, GLuint framebuffer, double adaptation) {
    view_ = picture.scenery;
    const QSize pixels = view_.canvas.pixels;
    view_.camera.pan(shift, pixels);
    if (scenery_.update(view_)) density_.setSolids(scenery_.awayFramebuffer(), scenery_.hiding());
    const int cellSize =
        mode_ == DrawMode::Points ? drawPoints(picture.colors, adaptation) : drawDensity(picture.colors, adaptation);
    const GLuint glow = picture.glow ? layers_.blurred(layer_.texture().name(), layer_.size()) : 0;

    scenery_.copyTo(framebuffer);
    const QRect area({}, layer_.size() * cellSize);
    const Blending over;
    layers_.draw(layer_.texture().name(), area);
    if (glow == 0) return;
    // Light adds up as on a screen, and ink on paper covers.
    if (!view_.palette.light) gl().glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    layers_.draw(glow, area, view_.palette.light ? 0.35F : 0.7F);
}

DensityHistogram Renderer::splat(const ColorScale& colors, double cellSize) {
    return density_.splat(view_.camera.projection(view_.canvas.pixels, cellSize), cellSize, colors, shades_);
}

void Renderer::toneMap(QOpenGLShaderProgram& program, QSize cells) {
    program.setUniformValue("opacity", float(opacity_));
    program.setUniformValue("marks", float(density_.marksPerParticle()));
    program.setUniformValue("knee", float(exposure_.knee));
    program.setUniformValue("white", float(exposure_.white));
    layer_.bind(cells);
    gl().glBindVertexArray(noAttributes_.name());
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
}

int Renderer::drawPoints(const ColorScale& colors, double adaptation) {
    // The fewer places that particles are seen in, the larger their discs. A second image, with cells the size of a
    // disc, says how many discs overlap.
    const double ratio = view_.canvas.pixelRatio;
    const double places = std::max(1.0, occupiedCells(splat(colors, 2 * ratio)));
    const double affordable = std::sqrt(1e6 / double(simulation_.model().particles()));  // a million pixels in all
    const double smaller = view_.canvas.figure ? 0.5 : 1;
    const double size = smaller * ratio * std::clamp(std::min(34 * std::pow(places, -0.27), affordable), 1.0, 9.0);
    pointSize_ += adaptation * (size - pointSize_);
    exposure_.approach(Exposure::from(splat(colors, std::max(1.0, 0.89 * pointSize_))), adaptation);

    points_.draw(simulation_, view_, colors, shades_, pointSize_);
    bindTexture(ParticlesUnit, points_.sums().name());
    pointsToneMap_->bind();
    pointsToneMap_->setUniformValue("sums", ParticlesUnit);
    toneMap(*pointsToneMap_, view_.canvas.pixels);
    return 1;
}

int Renderer::drawDensity(const ColorScale& colors, double adaptation) {
    // Cells are as small as there are particles to fill them.
    const auto count = double(simulation_.model().particles());
    const double ratio = view_.canvas.pixelRatio;
    const int cellSize = std::max(1, qRound(ratio * (count < 1e6 ? 2 : std::min(1.0, std::sqrt(3e6 / count)))));
    const DensityHistogram histogram = splat(colors, cellSize);
    exposure_.approach(Exposure::from(histogram), adaptation);

    const Projection projection = view_.camera.projection(view_.canvas.pixels, cellSize);
    density_.bindCells();
    const int spread = occupiedCells(histogram) < 100 ? std::min(int(3 * ratio / cellSize), 8) : 0;
    QOpenGLShaderProgram& program = spread > 0 || exposure_.relief > 0.01 ? *neighboursToneMap_ : *densityToneMap_;
    program.bind();
    program.setUniformValue("cells", ParticlesUnit);
    program.setUniformValue("colorMap", ColorMapUnit);
    program.setUniformValue("columns", projection.width);
    program.setUniformValue("rows", projection.height);
    program.setUniformValue("spread", spread);
    program.setUniformValue("relief", float(exposure_.relief));
    program.setUniformValue("reliefReach", float(std::max(2.0, 7 * ratio / cellSize)));
    program.setUniformValue("levels", density_.colorLevels());
    program.setUniformValue("byKind", showsKinds(colors.quantity));
    toneMap(program, {projection.width, projection.height});
    return cellSize;
}

const QImage& Renderer::photograph(const Picture& picture, double adaptation) {
    own_.bind(picture.scenery.canvas.pixels);
    draw(picture, own_.framebuffer(), adaptation);
    return read(own_.framebuffer(), own_.size());
}

const QImage& Renderer::read(GLuint framebuffer, QSize pixels) {
    if (read_.size() != pixels) read_ = QImage(pixels, QImage::Format_ARGB32_Premultiplied);
    if (read_.isNull()) throw noRoomForPicture(pixels);
    spare_.bind(pixels);
    copyPixels(framebuffer, spare_.framebuffer(), pixels, true);
    gl().glReadPixels(0, 0, pixels.width(), pixels.height(), GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, read_.bits());
    checkGl("read the picture");
    return read_;
}

std::optional<Count> Renderer::pick(QPointF place) {
    constexpr double reach = 10;  // points
    const Canvas& canvas = view_.canvas;
    if (canvas.pixels.isEmpty()) return std::nullopt;
    return density_.pick(view_.camera.projection(canvas.pixels, 1),
                         {place.x() * canvas.pixelRatio, canvas.pixels.height() - place.y() * canvas.pixelRatio},
                         reach * canvas.pixelRatio);
}

}  // namespace larmor
