#include "view_widget.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "texture_view.h"
#include "widgets/theme.h"

namespace larmor {

ViewWidget::ViewWidget(Engine& engine) : engine_(engine) {
    setObjectName("view");
    setMinimumSize(320, 240);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    QWidget* painted = this;
    if (!engine_.givesImages()) {
        painted = textures_ =
            new TextureView(*this, [this] { showFrame(std::bind_front(&TextureView::draw, textures_)); });
    }
    connect(&engine_, &Engine::frameReady, painted, qOverload<>(&QWidget::update));
}

QImage ViewWidget::picture() {
    return textures_ != nullptr ? textures_->grabFramebuffer() : image_;
}

void ViewWidget::resizeEvent(QResizeEvent* /*event*/) {
    tellSize();
}

void ViewWidget::tellSize() {
    toldRatio_ = devicePixelRatioF();
    engine_.post([size = size() * toldRatio_, ratio = toldRatio_](LiveScene& live) { live.resize(size, ratio); });
}

void ViewWidget::paintEvent(QPaintEvent* /*event*/) {
    if (textures_ != nullptr) return;
    showFrame([this](const Frame& frame, const QColor& blank) {
        image_ = frame.image;
        QPainter painter(this);
        image_.isNull() ? painter.fillRect(rect(), blank) : painter.drawImage(rect(), image_);
    });
}

void ViewWidget::showFrame(const std::function<void(const Frame&, const QColor& blank)>& draw) {
    if (devicePixelRatioF() != toldRatio_) tellSize();  // a change of screen scale brings no resize
    const bool fresh = engine_.frames().show(!frozen_, [&](const Frame& frame) {
        status_ = frame.status;
        draw(frame, Palette{theme::light}.background());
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
    if (key != Qt::Key_Plus && key != Qt::Key_Equal && key != Qt::Key_Minus) return QWidget::keyPressEvent(event);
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
