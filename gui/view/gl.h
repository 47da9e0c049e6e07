#pragma once

#include <QImage>
#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <QSize>
#include <functional>
#include <memory>
#include <span>

#include "support/error.h"
#include "view/camera.h"

namespace larmor {

/// The functions of the context that is current on this thread.
QOpenGLExtraFunctions& gl();

/// Throws if any call since the last check failed. `action` completes "OpenGL could not ...".
void checkGl(const char* action);

Error noRoomForPicture(QSize size);

bool isSoftwareOpenGl();

/// Textures are made and changed in the last.
enum TextureUnit { ColorMapUnit, ParticlesUnit, SolidsUnit, LayerUnit };

/// Blends for as long as it lives; by default, premultiplied colours over what is there.
struct Blending {
    explicit Blending(GLenum source = GL_ONE, GLenum destination = GL_ONE_MINUS_SRC_ALPHA);
    Blending(const Blending&) = delete;
    Blending& operator=(const Blending&) = delete;
    ~Blending() { gl().glDisable(GL_BLEND); }
};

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
void defineTexture(const GlTexture& texture, GLint format, QSize size, const void* pixels = nullptr,
                   GLint filter = GL_LINEAR);

void bindTexture(TextureUnit unit, GLuint texture, GLenum target = GL_TEXTURE_2D);

/// Leaves `to` bound.
void copyPixels(GLuint from, GLuint to, QSize size, bool turnedOver = false);

/// Draws vertices that have a few vectors of floats, and then a QRgb.
class VertexStream {
public:
    explicit VertexStream(std::initializer_list<int> vectorSizes);

    void draw(GLenum primitive, std::span<const std::byte> vertices);

private:
    GlVertexArray attributes_;
    GlBuffer buffer_;
    std::size_t vertexBytes_;
};

/// A texture to draw into.
class RenderTarget {
public:
    explicit RenderTarget(GLint format) : format_(format) {}

    /// Binds the framebuffer, at this size, and sets the viewport.
    void bind(QSize size);

    /// For software OpenGL, where turning the rows over on the host costs least.
    QImage opaqueImage() const;

    QSize size() const { return size_; }
    const GlTexture& texture() const { return texture_; }
    GLuint framebuffer() const { return framebuffer_.name(); }

private:
    GLint format_;
    QSize size_;
    GlTexture texture_;
    GlFramebuffer framebuffer_;
};

/// Sets the uniforms viewProjection, cut, right and forward.
void setCamera(QOpenGLShaderProgram& program, const Camera& camera, QSizeF screen);

inline QVector3D toQt(const Vec3<float>& vector) {
    return {vector.x, vector.y, vector.z};
}

/// Links two files of shaders/. `macro`, if any, is defined in the second.
std::unique_ptr<QOpenGLShaderProgram> linkProgram(const char* vertex, const char* fragment,
                                                  const char* macro = nullptr);

}  // namespace larmor
