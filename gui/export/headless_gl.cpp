#include "export/headless_gl.h"

#include <EGL/egl.h>
#include <fmt/format.h>

#include "support/error.h"

namespace larmor {
namespace {

const char* const noEgl =
    "cannot draw without a display: this needs OpenGL 3.3 through EGL, from NVIDIA's driver or from Mesa (libegl-mesa0 "
    "and libgl1-mesa-dri)";

/// Qt's platform for embedded screens warns of all that is missing here, and aborts if EGL is.
void dropUnlessFatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) return;
    fmt::print(stderr, "larmor: {}: {}\n", noEgl, message.toStdString());
    std::_Exit(1);
}

}  // namespace

HeadlessGl::HeadlessGl() {
    for (const auto& [name, value] : {std::pair("QT_QPA_PLATFORM", "eglfs"),
                                      {"QT_QPA_EGLFS_INTEGRATION", "none"},
                                      {"EGL_PLATFORM", "surfaceless"},
                                      {"QT_QPA_EGLFS_FB", "/dev/null"},
                                      {"QT_QPA_EGLFS_DISABLE_INPUT", "1"},
                                      {"QT_QPA_EGLFS_HIDECURSOR", "1"},
                                      {"QT_QPA_ENABLE_TERMINAL_KEYBOARD", "1"},
                                      {"QT_QPA_NO_SIGNAL_HANDLER", "1"}})
        qputenv(name, value);
    for (const char* name : {"QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS"}) qunsetenv(name);
    qInstallMessageHandler(dropUnlessFatal);
    application_ = std::make_unique<QApplication>(argumentCount_, arguments_.data());

    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    const std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                       EGL_NONE};
    const std::array<EGLint, 7> version{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, wanted.data(), &config, 1, &found);
    EGLContext native = found > 0 ? eglCreateContext(display, config, EGL_NO_CONTEXT, version.data()) : EGL_NO_CONTEXT;
    if (native == EGL_NO_CONTEXT) throw Error(noEgl);
    context_.reset(QNativeInterface::QEGLContext::fromNative(native, display));
    if (!context_) throw Error(noEgl);
    surface_ = std::make_unique<QOffscreenSurface>();
    surface_->setFormat(context_->format());
    surface_->create();
    if (!context_->makeCurrent(surface_.get())) throw Error(noEgl);
}

}  // namespace larmor
