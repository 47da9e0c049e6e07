#include "texture_view.h"

#include <QVBoxLayout>

namespace larmor {

TextureView::TextureView(QWidget& parent, std::function<void()> paint) : paint_(std::move(paint)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* cover = new QVBoxLayout(&parent);
    cover->setContentsMargins({});
    cover->addWidget(this);
}

TextureView::~TextureView() {
    if (context() != nullptr) context()->disconnect(this);
    releaseGl();
}

void TextureView::initializeGL() {
    source_.emplace();
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &TextureView::releaseGl);
}

void TextureView::releaseGl() {
    makeCurrent();
    source_.reset();
    doneCurrent();
}

void TextureView::draw(const Frame& frame, const QColor& blank) {
    if (frame.texture == 0) {
        gl().glClearColor(blank.redF(), blank.greenF(), blank.blueF(), 1);
        gl().glClear(GL_COLOR_BUFFER_BIT);
        return;
    }
    const QSize pixels = size() * devicePixelRatioF();
    gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, source_->name());
    gl().glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, frame.texture, 0);
    gl().glBlitFramebuffer(0, 0, frame.pixels.width(), frame.pixels.height(), 0, 0, pixels.width(), pixels.height(),
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl().glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, defaultFramebufferObject());
}

}  // namespace larmor
