#pragma once

#include "view/gl.h"
#include "view/ribbons.h"

namespace larmor {

/// Blends lines onto the bound framebuffer, where no solid hides them.
class RibbonPass {
public:
    void draw(const std::vector<RibbonVertex>& vertices, QSize pixels);

private:
    std::unique_ptr<QOpenGLShaderProgram> program_ = linkProgram("ribbon.vert", "ribbon.frag");
    VertexStream stream_{{4, 4}};
};

}  // namespace larmor
