#include "view/gl.h"

#include <fmt/format.h>

#include <QColor>
#include <QOpenGLContext>
#include <numeric>

#include "support/resources.h"
#include "view/view_projection.h"

namespace larmor {

QOpenGLExtraFunctions& gl() {
    return *QOpenGLContext::currentContext()->extraFunctions();
}

void checkGl(const char* action) {
    const GLenum error = gl().glGetError();
    if (error == GL_NO_ERROR) return;
    throw Error(fmt::format("OpenGL could not {}: {}", action,
                            error == GL_OUT_OF_MEMORY ? "out of memory" : fmt::format("error {:#x}", error)));
}

Error noRoomForPicture(QSize size) {
    return Error(
        fmt::format("there is no room for a picture of {}×{}; choose a smaller size", size.width(), size.height()));
}

bool isSoftwareOpenGl() {
    return QByteArray(reinterpret_cast<const char*>(gl().glGetString(GL_RENDERER))).contains("pipe");
}

Blending::Blending(GLenum source, GLenum destination) {
    gl().glEnable(GL_BLEND);
    gl().glBlendFunc(source, destination);
}

void defineTexture(const GlTexture& texture, GLint format, QSize size, const void* pixels, GLint filter) {
    bindTexture(LayerUnit, texture.name());
    for (const GLenum use : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        gl().glTexParameteri(GL_TEXTURE_2D, use, filter);
    for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        gl().glTexParameteri(GL_TEXTURE_2D, side, GL_CLAMP_TO_EDGE);
    gl().glTexImage2D(GL_TEXTURE_2D, 0, format, size.width(), size.height(), 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                      pixels);
    checkGl("make a texture");
}

void bindTexture(TextureUnit unit, GLuint texture, GLenum target) {
    gl().glActiveTexture(GL_TEXTURE0 + unit);
    gl().glBindTexture(target, texture);
}

void copyPixels(GLuint from, GLuint to, QSize size, bool turnedOver) {
    gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl().glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    const int bottom = turnedOver ? size.height() : 0;
    gl().glBlitFramebuffer(0, 0, size.width(), size.height(), 0, bottom, size.width(), size.height() - bottom,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, to);
}

VertexStream::VertexStream(std::initializer_list<int> vectorSizes)
    : vertexBytes_(sizeof(float) * std::reduce(vectorSizes.begin(), vectorSizes.end()) + sizeof(QRgb)) {
    gl().glBindVertexArray(attributes_.name());
    gl().glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    GLuint index = 0;
    std::size_t offset = 0;
    const auto describe = [&](GLint size, GLenum type) {
        gl().glEnableVertexAttribArray(index);
        gl().glVertexAttribPointer(index++, size, type, GL_TRUE, GLsizei(vertexBytes_),
                                   reinterpret_cast<const void*>(offset));
        offset += sizeof(float) * size;
    };
    for (const int size : vectorSizes) describe(size, GL_FLOAT);
    describe(GL_BGRA, GL_UNSIGNED_BYTE);
}

void VertexStream::draw(GLenum primitive, std::span<const std::byte> vertices) {
    if (vertices.empty()) return;
    gl().glBindVertexArray(attributes_.name());
    gl().glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    gl().glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(vertices.size()), vertices.data(), GL_STREAM_DRAW);
    gl().glDrawArrays(primitive, 0, GLsizei(vertices.size() / vertexBytes_));
}

void setCamera(QOpenGLShaderProgram& program, const Camera& camera, QSizeF screen) {
    const glm::mat4 matrix = ViewProjection(camera, screen).matrix();
    gl().glUniformMatrix4fv(program.uniformLocation("viewProjection"), 1, GL_FALSE, &matrix[0][0]);
    const glm::vec4 cut = ViewProjection(camera, screen).cut();
    program.setUniformValue("cut", cut.x, cut.y, cut.z, cut.w);
    program.setUniformValue("right", toQt(convert<float>(camera.right())));
    program.setUniformValue("forward", toQt(convert<float>(-1.0 * camera.towardEye())));
}

void RenderTarget::bind(QSize size) {
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    if (size != size_) {
        defineTexture(texture_, format_, size);
        gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
        if (gl().glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) throw noRoomForPicture(size);
        size_ = size;
    }
    gl().glViewport(0, 0, size.width(), size.height());
}

QImage RenderTarget::opaqueImage() const {
    QImage image(size_, QImage::Format_RGBA8888);
    if (image.isNull()) throw noRoomForPicture(size_);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    gl().glReadPixels(0, 0, size_.width(), size_.height(), GL_RGBA, GL_UNSIGNED_BYTE, image.bits());
    checkGl("read the picture");
    return std::move(image).mirrored().convertToFormat(QImage::Format_RGB32);
}

std::unique_ptr<QOpenGLShaderProgram> linkProgram(const char* vertex, const char* fragment, const char* macro) {
    const auto source = [](const char* name) { return std::string(resourceText(fmt::format("shaders/{}", name))); };
    std::string fragmentSource = source(fragment);
    if (macro != nullptr) fragmentSource.insert(fragmentSource.find('\n') + 1, fmt::format("#define {}\n", macro));
    auto program = std::make_unique<QOpenGLShaderProgram>();
    if (!program->addShaderFromSourceCode(QOpenGLShader::Vertex, source(vertex).c_str()) ||
        !program->addShaderFromSourceCode(QOpenGLShader::Fragment, fragmentSource.c_str()) || !program->link()) {
        throw Error(fmt::format("OpenGL could not build {}: {}", fragment, program->log().toStdString()));
    }
    return program;
}

}  // namespace larmor
