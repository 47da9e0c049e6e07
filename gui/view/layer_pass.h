#pragma once

#include <QRegion>

#include "view/gl.h"
#include "view/picture.h"

namespace larmor {

/// Blends flat, premultiplied images onto the bound framebuffer.
class LayerPass {
public:
    /// Stretches a texture over `area`, which is in pixels from the lower left. The blending must be set.
    void draw(GLuint texture, const QRect& area, float strength = 1, bool topRowFirst = false);

    /// It is painted again only when it changes.
    void draw(const Overlay& overlay);

    void draw(const std::vector<Sticker>& stickers, const Canvas& canvas);

    /// A wide blur of a texture of this size, which is valid until the next call.
    GLuint blurred(GLuint texture, QSize size);

private:
    void repaint(const Overlay& overlay);

    std::unique_ptr<QOpenGLShaderProgram> plain_ = linkProgram("screen.vert", "layer.frag");
    std::unique_ptr<QOpenGLShaderProgram> blur_ = linkProgram("screen.vert", "blur.frag");
    GlVertexArray noAttributes_;
    GlTexture overlayTexture_, stickerTexture_;
    Overlay painted_;
    QImage image_;
    Lettering::Layout layout_;
    std::vector<std::pair<Sticker, QImage>> stuck_;
    QRegion wordPixels_, markPixels_;
    QRegion inked_;  ///< most of an overlay is empty, and only this much is erased, copied and blended
    RenderTarget across_{GL_RGBA16F}, down_{GL_RGBA16F};
};

}  // namespace larmor
