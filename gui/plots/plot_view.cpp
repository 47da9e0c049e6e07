#include "plots/plot_view.h"

#include <QMouseEvent>
#include <cmath>

#include "view/palette.h"

namespace larmor {

PlotView::PlotView() {
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void PlotView::present(Figure figure) {
    const auto subjectOf = [](const Figure& own) {
        return own.x.label.section(" (", 0, 0) + own.y.label.section(" (", 0, 0) + own.above;
    };
    if (subjectOf(figure) != subjectOf(figure_)) zoom_.reset();
    figure_ = std::move(figure);
    painted_.hovered.reset();
    update();
}

void PlotView::unmark() {
    if (std::exchange(mark_, std::nullopt)) update();
}

void PlotView::paintFigure(QPainter& painter) {
    Figure shown = figure_;
    if (zoom_) std::tie(shown.x.range, shown.y.range, shown.fit) = std::tuple(zoom_->x.range, zoom_->y.range, nullptr);
    painted_ = shown.paint(painter, size(), pointer_);
}

void PlotView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintFigure(painter);
    const PlotColors& colors = figure_.colors;
    painter.setRenderHint(QPainter::Antialiasing);
    if (mark_) {
        painter.setPen(colors.series[1]);
        painter.setBrush(faded(colors.series[1], 0.2));
        painter.drawRect(
            QRectF(area().at(mark_->left(), mark_->top()), area().at(mark_->right(), mark_->bottom())).normalized() &
            area().box);
    }
    if (!painted_.hovered) return;
    painter.setFont(fontOf(11));
    const auto& [pixel, text, owner] = *painted_.hovered;
    QRectF label = painter.boundingRect(QRectF(), 0, text).adjusted(-5, -3, 5, 3);
    label.moveBottomLeft(*pointer_ + QPointF(10, -8));
    label.translate(std::min(0.0, width() - 1 - label.right()), std::max(0.0, -label.top()));
    painter.setPen(colors.text);
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(pixel, 3, 3);
    painter.setPen(colors.line);
    painter.setBrush(faded(colors.background, 0.92));
    painter.drawRoundedRect(label, 3, 3);
    painter.setPen(colors.text);
    painter.drawText(label.adjusted(5, 3, 0, 0), 0, text);
}

void PlotView::zoomTo(const QRectF& pixels) {
    if (!figure_.hasAxes || !area().box.isValid()) return;
    const QPointF low = area().valuesAt(pixels.bottomLeft()), high = area().valuesAt(pixels.topRight());
    const auto isResolved = [](double from, double to) {
        return std::abs(to - from) > 1e-9 * std::abs(to) && std::abs(to - from) < 1e100;
    };
    if (!isResolved(low.x(), high.x()) || !isResolved(low.y(), high.y())) return;
    painted_.area.x.range = {low.x(), high.x()};
    painted_.area.y.range = {low.y(), high.y()};
    zoom_ = painted_.area;
    update();
}

void PlotView::wheelEvent(QWheelEvent* event) {
    const QPointF about = event->position();
    const QRectF& box = area().box;
    const double shrinking = std::pow(1.25, -event->angleDelta().y() / 120.0);
    // Over an axis, that one alone.
    const double across = about.x() < box.left() ? 1 : shrinking, up = about.y() > box.bottom() ? 1 : shrinking;
    zoomTo({about.x() + across * (box.left() - about.x()), about.y() + up * (box.top() - about.y()),
            across * box.width(), up * box.height()});
}

void PlotView::mousePressEvent(QMouseEvent* event) {
    pressed_ = last_ = event->position();
    dragged_ = false;
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF now = event->position();
    pointer_ = event->buttons() == Qt::NoButton ? std::optional(now) : std::nullopt;
    dragged_ = !pointer_ && (dragged_ || (now - pressed_).manhattanLength() > 4);
    if (dragged_ && markable_ && event->buttons() == Qt::LeftButton) {
        // In a histogram, the height means nothing.
        const QRectF pixels =
            figure_.colorBar ? QRectF(pressed_, now)
                             : QRectF(QPointF(pressed_.x(), area().box.top()), QPointF(now.x(), area().box.bottom()));
        mark_ = QRectF(area().valuesAt(pixels.topLeft()), area().valuesAt(pixels.bottomRight())).normalized();
    } else if (dragged_) {
        zoomTo(area().box.translated(std::exchange(last_, now) - now));
    }
    update();
}

void PlotView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    if (!dragged_) mark_.reset();
    if (markable_) Q_EMIT marked(mark_);
    if (dragged_) return;
    pointer_ = event->position();
    QImage unseen(1, 1, QImage::Format_RGB32);  // painting finds what is there
    QPainter painter(&unseen);
    paintFigure(painter);
    if (painted_.hovered && painted_.hovered->owner != nullptr) Q_EMIT clicked(painted_.hovered->owner);
}

void PlotView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    zoom_.reset();
    update();
}

void PlotView::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

}  // namespace larmor
