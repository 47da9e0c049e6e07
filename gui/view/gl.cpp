#include "view/gl.h"

#include <fmt/core.h>

#include <QOpenGLContext>

#include "support/error.h"
#include "support/resources.h"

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

void defineTexture(const GlTexture& texture, GLint format, QSize size, const void* pixels) {
    gl().glBindTexture(GL_TEXTURE_2D, texture.name());
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl().glTexImage2D(GL_TEXTURE_2D, 0, format, size.width(), size.height(), 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                      pixels);
    checkGl("make a texture");
}

void bindTexture(int unit, const GlTexture& texture, GLenum target) {
    gl().glActiveTexture(GL_TEXTURE0 + unit);
    gl().glBindTexture(target, texture.name());
}

void RenderTarget::bind(QSize size) {
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    if (size != size_) {
        defineTexture(texture_, format_, size);
        gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
        if (gl().glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            throw Error(fmt::format("OpenGL could not make a picture of {}×{}", size.width(), size.height()));
        }
        size_ = size;
    }
    gl().glViewport(0, 0, size.width(), size.height());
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
