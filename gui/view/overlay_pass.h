#pragma once

#include <QRegion>

#include "view/gl.h"
#include "view/overlay.h"

namespace larmor {

/// Blends the overlay onto the bound framebuffer.
class OverlayPass {
public:
    void draw(const Overlay& overlay, int textureUnit);

private:
    std::unique_ptr<QOpenGLShaderProgram> program_ = linkProgram("screen.vert", "overlay.frag");
    GlTexture texture_;
    Overlay painted_;
    QRegion inked_;  ///< most of an overlay is empty, and software OpenGL pays for every pixel
};

}  // namespace larmor
