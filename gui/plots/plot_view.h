#pragma once

#include <QWidget>

#include "plots/figure.h"

namespace larmor {

/// Shows a figure. The wheel zooms, a drag pans, a double click shows all again, and hovering gives values.
class PlotView : public QWidget {
    Q_OBJECT

public:
    PlotView();

    /// The zoom stays, unless the axes are of other things.
    void present(Figure figure);

    /// If so, a left drag marks a box, and the other buttons pan.
    void setMarkable(bool markable) { markable_ = markable; }
    void unmark();

    const PlotArea& area() const { return painted_.area; }
    QString hoverText() const { return painted_.hovered ? painted_.hovered->text : QString(); }

Q_SIGNALS:
    /// In the axes' values; none after a plain click.
    void marked(std::optional<QRectF> values);
    void clicked(const void* owner);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void paintFigure(QPainter& painter);

    /// Has the axes span what now shows in these pixels.
    void zoomTo(const QRectF& pixels);

    Figure figure_{.colors = PlotColors::screen(), .hasAxes = false};
    Figure::Painted painted_;
    std::optional<PlotArea> zoom_;
    std::optional<QPointF> pointer_;
    std::optional<QRectF> mark_;
    QPointF pressed_, last_;
    bool markable_ = false;
    bool dragged_ = false;
};

}  // namespace larmor
