#include "view_widget.h"

#include <QMouseEvent>
#include <cmath>

#include "widgets/theme.h"

namespace larmor {

ViewWidget::ViewWidget(Engine& engine) : engine_(engine) {
    setObjectName("view");
    setMinimumSize(320, 240);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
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
    tellSize();
}

void ViewWidget::tellSize() {
    toldRatio_ = devicePixelRatioF();
    engine_.post([size = pixels(), ratio = devicePixelRatioF()](LiveScene& live) { live.resize(size, ratio); });
}

void ViewWidget::paintGL() {
    if (devicePixelRatioF() != toldRatio_) tellSize();  // a change of screen scale brings no resize
    const bool fresh = engine_.frames().show(!frozen_, [&](const Frame& frame) {
        status_ = frame.status;
        if (frame.texture == 0) {
            const QColor background = Palette{theme::light}.background();
            gl().glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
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
    pressed_ = event->button() == Qt::LeftButton ? std::optional(lastMouse_) : std::nullopt;
}

void ViewWidget::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() == Qt::NoButton) return Q_EMIT hovered(event->position());
    constexpr double tremble = 4;
    if (pressed_ && (event->position() - *pressed_).manhattanLength() < tremble) return;
    pressed_.reset();
    steer(event->position() - std::exchange(lastMouse_, event->position()),
          event->buttons() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier));
}

void ViewWidget::keyPressEvent(QKeyEvent* event) {
    constexpr double stride = 15;  // points of a drag
    const int key = event->key();
    const QPointF drag(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                       int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
    if (!drag.isNull()) return steer(stride * drag, event->modifiers().testFlag(Qt::ShiftModifier));
    if (key != Qt::Key_Plus && key != Qt::Key_Equal && key != Qt::Key_Minus) return QOpenGLWidget::keyPressEvent(event);
    engine_.post([key](LiveScene& live) { live.stage().rig.take().zoom(key == Qt::Key_Minus ? 1 / 1.15 : 1.15); });
}

void ViewWidget::steer(QPointF drag, bool pans) {
    if (!pans) {
        engine_.post([drag](LiveScene& live) { live.stage().rig.orbit(drag); });
        return;
    }
    Q_EMIT panned();
    engine_.post([drag, screen = size()](LiveScene& live) {
        live.stage().followsPicked = false;
        live.stage().rig.take().pan(drag, screen);
    });
}

void ViewWidget::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const std::optional<QPointF> place = std::exchange(pressed_, std::nullopt))
        engine_.post([place](LiveScene& live) { live.pickAt(*place); });
}

void ViewWidget::leaveEvent(QEvent* /*event*/) {
    Q_EMIT hovered(std::nullopt);
}

void ViewWidget::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    engine_.post([](LiveScene& live) {
        live.stage().pick({});  // the first click was not meant as one
        live.stage().fit();
    });
}

void ViewWidget::wheelEvent(QWheelEvent* event) {
    const double notches = event->angleDelta().y() / 120.0;
    engine_.post([notches](LiveScene& live) { live.stage().rig.take().zoom(std::pow(1.15, notches)); });
}

}  // namespace larmor
