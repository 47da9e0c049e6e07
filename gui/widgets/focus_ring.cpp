#include "widgets/focus_ring.h"

#include <QApplication>
#include <QFocusEvent>
#include <QPainter>
#include <QPointer>
#include <QWidget>

#include "widgets/theme.h"

namespace larmor {
namespace {

class FocusRing : public QWidget {
public:
    explicit FocusRing(QWidget& control) : QWidget(control.window()), control_(&control) {
        setObjectName("focus");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        follow();
        show();
        startTimer(100);  // the control may scroll or move
    }

private:
    void follow() {
        const QRect seen = control_ ? control_->visibleRegion().boundingRect() : QRect();
        setGeometry(seen.isEmpty() ? seen
                                   : seen.translated(control_->mapTo(window(), QPoint())).adjusted(-1, -1, 1, 1));
    }

    void timerEvent(QTimerEvent* /*event*/) override { follow(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme::accent, 2));
        painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 4, 4);
    }

    QPointer<QWidget> control_;
};

class FocusWatch : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override {
        if ((event->type() != QEvent::FocusIn && event->type() != QEvent::FocusOut) || !watched->isWidgetType())
            return false;
        if (ring_) {
            ring_->hide();
            ring_->deleteLater();
        }
        const Qt::FocusReason reason = dynamic_cast<QFocusEvent*>(event)->reason();
        const bool tabbed =
            event->type() == QEvent::FocusIn && (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason);
        auto* control = qobject_cast<QWidget*>(watched);
        ring_ =
            tabbed && control->window()->testAttribute(Qt::WA_KeyboardFocusChange) ? new FocusRing(*control) : nullptr;
        return false;
    }

private:
    QPointer<FocusRing> ring_;
};

}  // namespace

void showKeyboardFocus(QApplication& application) {
    application.installEventFilter(new FocusWatch(&application));
}

}  // namespace larmor
