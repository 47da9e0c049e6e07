#pragma once

#include <QPainter>
#include <functional>

#include "plots/plot_axis.h"
#include "plots/plot_style.h"

namespace larmor {

/// Where a figure's axes came to lie.
struct PlotArea {
    QRectF box;
    PlotAxis x, y;

    /// The pixel of a pair of values, and back.
    QPointF at(double across, double up) const;
    QPointF valuesAt(QPointF pixel) const;
};

/// The part of a figure that is nearest to the pointer.
struct Spot2d {
    QPointF pixel;
    QString text;
    const void* owner = nullptr;
};

/// What a figure's contents are painted with.
class Drawing : public PlotArea {
public:
    Drawing(QPainter& target, const PlotArea& area, const PlotColors& inks, std::optional<QPointF> pointer)
        : PlotArea(area), painter(target), colors(inks), pointer_(pointer) {}

    QPainter& painter;
    const PlotColors& colors;

    /// Through pairs of values. It breaks where one is not a number.
    void line(const QList<QPointF>& values, const QPen& pen) const;

    /// `alignment` says which of its sides or corners lies at the pixel.
    void label(const QString& text, QPointF pixel, Qt::Alignment alignment, const QColor& color) const;

    /// Offers something to hover over, in pixels. `text` is called only if it is the nearest so far.
    template <class Text>
    void offer(const QRectF& place, const Text& text, const void* owner = nullptr) {
        if (const double distance = distanceTo(place); distance < nearest_) {
            nearest_ = distance;
            hovered_ = {place.center(), text(), owner};
        }
    }

    const std::optional<Spot2d>& hovered() const { return hovered_; }

private:
    double distanceTo(const QRectF& place) const;

    std::optional<QPointF> pointer_;
    double nearest_ = 24;
    std::optional<Spot2d> hovered_;
};

/// One plot, for any painter: the screen, a picture, PDF or SVG.
struct Figure {
    PlotColors colors;
    int fontPixels = 11;
    QString above, below;  ///< HTML, which wraps
    bool hasAxes = true;
    PlotAxis x, y;
    std::optional<PlotAxis> colorBar;

    /// Adjusts the axes, once the size of their box is known.
    std::function<void(PlotArea&)> fit;
    std::function<void(Drawing&)> draw;

    struct Painted {
        PlotArea area;
        std::optional<Spot2d> hovered;
    };

    Painted paint(QPainter& painter, QSizeF size, std::optional<QPointF> pointer = {}) const;

    /// Of a place on the colour bar, from 0 to 1.
    QColor colorAt(double share) const;

    /// With that many pixels to each of `size`.
    QImage image(QSize size, double ratio) const;
};

}  // namespace larmor
