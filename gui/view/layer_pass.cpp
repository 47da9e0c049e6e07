#include "view/layer_pass.h"

#include <QPainter>

namespace larmor {
namespace {

QRegion pixelsOf(const std::vector<QRectF>& areas, const Canvas& canvas) {
    QRegion region;
    for (const QRectF& area : areas)
        region += QRectF(area.topLeft() * canvas.pixelRatio, area.size() * canvas.pixelRatio).toAlignedRect();
    return region & QRect({}, canvas.pixels);
}

}  // namespace

void LayerPass::draw(GLuint texture, const QRect& area, float strength, bool topRowFirst) {
    bindTexture(LayerUnit, texture);
    plain_->bind();
    plain_->setUniformValue("layer", LayerUnit);
    plain_->setUniformValue("strength", strength);
    plain_->setUniformValue("topRowFirst", topRowFirst);
    gl().glViewport(area.x(), area.y(), area.width(), area.height());
    gl().glBindVertexArray(noAttributes_.name());
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
}

void LayerPass::repaint(const Overlay& overlay) {
    const Canvas& canvas = overlay.words.canvas;
    if (image_.size() != canvas.pixels) {
        image_ = QImage(canvas.pixels, QImage::Format_ARGB32_Premultiplied);
        if (image_.isNull()) throw noRoomForPicture(canvas.pixels);
        defineTexture(overlayTexture_, GL_RGBA8, image_.size(), nullptr, GL_NEAREST);
        inked_ = image_.rect();
    }
    const bool sameWords = overlay.words == painted_.words;
    QPainter painter(&image_);
    painter.setCompositionMode(QPainter::CompositionMode_Clear);
    for (const QRect& area : sameWords ? markPixels_ : inked_) painter.fillRect(area, Qt::transparent);
    painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
    painter.setRenderHint(QPainter::Antialiasing);
    const QTransform toPixels = QTransform::fromScale(canvas.pixelRatio, canvas.pixelRatio);
    if (!sameWords) {
        painter.setTransform(toPixels);
        layout_ = overlay.words.layOut(&painter);
        wordPixels_ = pixelsOf(layout_.taken, canvas);
    }
    painter.resetTransform();
    painter.setClipRegion(QRegion(image_.rect()) - wordPixels_);
    painter.setTransform(toPixels);
    const std::vector<QRectF> marks = overlay.paintMarks(painter, layout_);
    painter.end();
    // A figure's marks include the lines of its axes.
    markPixels_ = (canvas.figure ? image_.rect() : pixelsOf(marks, canvas)) - wordPixels_;
    inked_ = wordPixels_ + markPixels_;
    painted_ = overlay;
    bindTexture(LayerUnit, overlayTexture_.name());
    gl().glPixelStorei(GL_UNPACK_ROW_LENGTH, image_.width());
    for (const QRect& area : sameWords ? markPixels_ : inked_) {
        gl().glTexSubImage2D(GL_TEXTURE_2D, 0, area.x(), area.y(), area.width(), area.height(), GL_BGRA,
                             GL_UNSIGNED_INT_8_8_8_8_REV, image_.constScanLine(area.y()) + sizeof(QRgb) * area.x());
    }
    gl().glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void LayerPass::draw(const Overlay& overlay) {
    if (overlay != painted_) repaint(overlay);
    const QSize pixels = overlay.words.canvas.pixels;
    const Blending blending;
    gl().glEnable(GL_SCISSOR_TEST);
    for (const QRect& area : inked_) {
        gl().glScissor(area.left(), pixels.height() - 1 - area.bottom(), area.width(), area.height());
        if (&area == inked_.begin()) {
            draw(overlayTexture_.name(), {{}, pixels}, 1, true);
        } else {
            gl().glDrawArrays(GL_TRIANGLES, 0, 3);
        }
    }
    gl().glDisable(GL_SCISSOR_TEST);
}

void LayerPass::draw(const std::vector<Sticker>& stickers, const Canvas& canvas) {
    stuck_.resize(stickers.size());
    const Blending blending;
    for (std::size_t i = 0; const Sticker& sticker : stickers) {
        auto& [last, image] = stuck_[i++];
        const QRect area((sticker.area.topLeft() * canvas.pixelRatio).toPoint(),
                         (sticker.area.size() * canvas.pixelRatio).toSize());
        if (area.isEmpty()) continue;
        if (std::exchange(last, sticker) != sticker || image.size() != area.size()) {
            image = QImage(area.size(), QImage::Format_ARGB32_Premultiplied);
            image.fill(Qt::transparent);
            QPainter painter(&image);
            painter.scale(canvas.pixelRatio, canvas.pixelRatio);
            (*sticker.art)(painter, sticker.area.size());
        }
        defineTexture(stickerTexture_, GL_RGBA8, image.size(), image.constBits(), GL_NEAREST);
        draw(stickerTexture_.name(), {{area.x(), canvas.pixels.height() - area.bottom() - 1}, area.size()}, 1, true);
    }
}

GLuint LayerPass::blurred(GLuint texture, QSize size) {
    // A fixed size, so that the glow is the same share of any picture.
    const QSize small = size.scaled(200, 200, Qt::KeepAspectRatioByExpanding).boundedTo({2000, 2000});
    blur_->bind();
    blur_->setUniformValue("layer", LayerUnit);
    gl().glBindVertexArray(noAttributes_.name());
    const auto pass = [&](GLuint from, RenderTarget& to, QVector2D stride) {
        to.bind(small);
        bindTexture(LayerUnit, from);
        blur_->setUniformValue("stride", stride);
        gl().glDrawArrays(GL_TRIANGLES, 0, 3);
    };
    bindTexture(LayerUnit, texture);
    gl().glGenerateMipmap(GL_TEXTURE_2D);
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    pass(texture, across_, {1.0F / float(small.width()), 0});
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    pass(across_.texture().name(), down_, {0, 1.0F / float(small.height())});
    return down_.texture().name();
}

}  // namespace larmor
