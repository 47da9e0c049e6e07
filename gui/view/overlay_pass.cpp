#include "view/overlay_pass.h"

#include <functional>
#include <numeric>

namespace larmor {
namespace {

QRegion inkedTiles(const QImage& image) {
    constexpr int tile = 32;
    QRegion region;
    for (int top = 0; top < image.height(); top += tile) {
        for (int left = 0; left < image.width(); left += tile) {
            const QRect area = QRect(left, top, tile, tile) & image.rect();
            QRgb ink = 0;
            for (int y = top; y <= area.bottom() && ink == 0; ++y) {
                const QRgb* row = reinterpret_cast<const QRgb*>(image.constScanLine(y)) + left;
                ink = std::reduce(row, row + area.width(), QRgb(0), std::bit_or());
            }
            if (ink != 0) region += area;
        }
    }
    return region;
}

}  // namespace

void OverlayPass::draw(const Overlay& overlay, int textureUnit) {
    bindTexture(textureUnit, texture_);
    if (overlay != painted_) {
        const QImage image = overlay.paint();
        defineTexture(texture_, GL_RGBA8, image.size(), image.constBits());
        inked_ = inkedTiles(image);
        painted_ = overlay;
    }
    program_->bind();
    program_->setUniformValue("overlay", textureUnit);
    gl().glEnable(GL_BLEND);
    gl().glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (const QRect& area : inked_) {
        gl().glViewport(area.left(), overlay.pixels.height() - 1 - area.bottom(), area.width(), area.height());
        gl().glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    gl().glDisable(GL_BLEND);
}

}  // namespace larmor
