#include "view/view_widget.h"

#include <QMouseEvent>
#include <cmath>

#include "view/color_map.h"

namespace larmor {

ViewWidget::ViewWidget(Engine& engine) : engine_(engine) {
    setObjectName("view");
    setMinimumSize(320, 240);
    setFocusPolicy(Qt::ClickFocus);
    connect(&engine_, &Engine::frameReady, this, qOverload<>(&QWidget::update));
}

ViewWidget::~ViewWidget() {
    if (context() != nullptr) context()->disconnect(this);
    releaseGl();
}

void ViewWidget::initializeGL() {
    source_.emplace();
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &ViewWidget::releaseGl);
}

void ViewWidget::releaseGl() {
    makeCurrent();
    source_.reset();
    doneCurrent();
}

void ViewWidget::resizeGL(int /*width*/, int /*height*/) {
    engine_.post([size = pixels(), ratio = devicePixelRatioF()](LiveScene& live) { live.resize(size, ratio); });
}

void ViewWidget::paintGL() {
    const bool fresh = engine_.frames().show(!frozen_, [&](const Frame& frame) {
        status_ = frame.status;
        if (frame.texture == 0) {
            gl().glClearColor(viewBackground.redF(), viewBackground.greenF(), viewBackground.blueF(), 1);
            gl().glClear(GL_COLOR_BUFFER_BIT);
            return;
        }
        gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, source_->name());
        gl().glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, frame.texture, 0);
        gl().glBlitFramebuffer(0, 0, frame.pixels.width(), frame.pixels.height(), 0, 0, pixels().width(),
                               pixels().height(), GL_COLOR_BUFFER_BIT, GL_NEAREST);
        gl().glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
        gl().glBindFramebuffer(GL_FRAMEBUFFER, defaultFramebufferObject());
    });
    if (!fresh) return;
    engine_.wake();
    Q_EMIT frameShown();
}

void ViewWidget::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
}

void ViewWidget::mouseMoveEvent(QMouseEvent* event) {
    const QPointF drag = event->position() - std::exchange(lastMouse_, event->position());
    if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
        engine_.post([drag](LiveScene& live) { live.orbit(drag); });
    } else if (event->buttons() != Qt::NoButton) {
        Q_EMIT panned();
        engine_.post([drag, screen = size()](LiveScene& live) { live.takeCamera().pan(drag, screen); });
    }
}

void ViewWidget::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    engine_.post(&LiveScene::fitCamera);
}

void ViewWidget::wheelEvent(QWheelEvent* event) {
    const double notches = event->angleDelta().y() / 120.0;
    engine_.post([notches](LiveScene& live) { live.takeCamera().zoom(std::pow(1.15, notches)); });
}

}  // namespace larmor
