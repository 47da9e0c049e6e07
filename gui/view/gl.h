#pragma once

#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <QSize>
#include <functional>
#include <memory>

namespace larmor {

/// The functions of the context that is current on this thread.
QOpenGLExtraFunctions& gl();

/// Throws if any call since the last check failed. `action` completes "OpenGL could not ...".
void checkGl(const char* action);

/// Owns an OpenGL name. Its context must be current when it is made and destroyed.
template <auto Generate, auto Delete>
class GlObject {
public:
    GlObject() { std::invoke(Generate, gl(), 1, &name_); }
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    ~GlObject() { std::invoke(Delete, gl(), 1, &name_); }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

using GlBuffer = GlObject<&QOpenGLExtraFunctions::glGenBuffers, &QOpenGLExtraFunctions::glDeleteBuffers>;
using GlTexture = GlObject<&QOpenGLExtraFunctions::glGenTextures, &QOpenGLExtraFunctions::glDeleteTextures>;
using GlFramebuffer = GlObject<&QOpenGLExtraFunctions::glGenFramebuffers, &QOpenGLExtraFunctions::glDeleteFramebuffers>;
using GlVertexArray = GlObject<&QOpenGLExtraFunctions::glGenVertexArrays, &QOpenGLExtraFunctions::glDeleteVertexArrays>;

/// Gives a texture its size and, unless `pixels` is null, its content in QImage's 32-bit layout.
void defineTexture(const GlTexture& texture, GLint format, QSize size, const void* pixels = nullptr);

void bindTexture(int unit, const GlTexture& texture, GLenum target = GL_TEXTURE_2D);

/// A texture to draw into.
class RenderTarget {
public:
    explicit RenderTarget(GLint format) : format_(format) {}

    /// Binds the framebuffer, at this size, and sets the viewport.
    void bind(QSize size);

    const GlTexture& texture() const { return texture_; }
    GLuint framebuffer() const { return framebuffer_.name(); }

private:
    GLint format_;
    QSize size_;
    GlTexture texture_;
    GlFramebuffer framebuffer_;
};

/// Links two files of shaders/. `macro`, if any, is defined in the second.
std::unique_ptr<QOpenGLShaderProgram> linkProgram(const char* vertex, const char* fragment,
                                                  const char* macro = nullptr);

}  // namespace larmor
