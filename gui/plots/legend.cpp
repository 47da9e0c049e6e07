#include "plots/legend.h"

#include <algorithm>
#include <cmath>

#include "view/palette.h"

namespace larmor {
namespace {

constexpr QMarginsF legendMargins(8, 2, 8, 2);

bool touches(const QLineF& stretch, const QRectF& place) {
    if (!std::isfinite(stretch.dx() + stretch.dy())) return false;
    // What enters and does not end inside must cross one of three sides.
    const std::array sides{QLineF(place.topLeft(), place.topRight()), QLineF(place.topLeft(), place.bottomLeft()),
                           QLineF(place.bottomLeft(), place.bottomRight())};
    return place.contains(stretch.p1()) || place.contains(stretch.p2()) ||
           std::ranges::any_of(
               sides, [&](const QLineF& side) { return stretch.intersects(side) == QLineF::BoundedIntersection; });
}

}  // namespace

Legend::Legend(std::vector<Line> lines, const QFont& font) : lines_(std::move(lines)) {
    const QFontMetricsF metrics(font);
    double width = 0;
    for (const Line& line : lines_) width = std::max(width, metrics.horizontalAdvance(line.text));
    size_ = QSizeF(width, double(lines_.size()) * metrics.height()).grownBy(legendMargins);
}

int Legend::crossingsOf(const QRectF& place, const PlotArea& area) const {
    int count = 0;
    for (const Line& line : lines_) {
        QPointF last(NAN, NAN);
        for (const QPointF& value : line.values) {
            const QPointF pixel = area.at(value.x(), value.y());
            count += int(touches({std::exchange(last, pixel), pixel}, place));
        }
    }
    return count;
}

QRectF Legend::placeIn(const PlotArea& area) const {
    // One that is too large for the box keeps its start in view.
    const QRectF& box = area.box;
    const double right = std::max(box.left(), box.right() - size_.width()),
                 bottom = std::max(box.top(), box.bottom() - size_.height());
    QRectF best;
    int fewest = INT_MAX;
    for (const QPointF& corner : {box.topLeft(), {right, box.top()}, {right, bottom}, {box.left(), bottom}}) {
        if (fewest == 0) break;
        if (const int count = crossingsOf({corner, size_}, area); count < fewest)
            std::tie(best, fewest) = std::pair(QRectF(corner, size_), count);
    }
    return best;
}

void Legend::makeRoom(PlotArea& area) const {
    const double share = size_.height() / area.box.height();
    if (share <= 0.5 && crossingsOf(placeIn(area), area) > 0) area.y.range.high = area.y.valueAt(1 / (1 - share));
}

void Legend::draw(const Drawing& drawing) const {
    const QRectF whole = placeIn(drawing), place = whole - legendMargins;
    if (crossingsOf(whole, drawing) > 0) drawing.painter.fillRect(whole, faded(drawing.colors.background, 0.7));
    for (QPointF at = place.topLeft(); const Line& line : lines_) {
        drawing.label(line.text, at, Qt::AlignLeft | Qt::AlignTop, line.color);
        at.ry() += place.height() / double(lines_.size());
    }
}

}  // namespace larmor
