#pragma once

#include "plots/figure.h"

namespace larmor {

/// The names of a plot's curves, in a corner that they leave empty.
class Legend {
public:
    struct Line {
        QString text;
        QColor color;
        QList<QPointF> values;
    };

    Legend(std::vector<Line> lines, const QFont& font);

    /// Raises the top of the upright axis if no corner is empty, by no more than its range.
    void makeRoom(PlotArea& area) const;

    /// In pixels: the first of the corners that the curves cross least.
    QRectF placeIn(const PlotArea& area) const;

    void draw(const Drawing& drawing) const;

private:
    /// How many stretches of the curves touch a place.
    int crossingsOf(const QRectF& place, const PlotArea& area) const;

    std::vector<Line> lines_;
    QSizeF size_;
};

}  // namespace larmor
