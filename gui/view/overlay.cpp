#include "view/overlay.h"

#include "view/grid_painter.h"
#include "view/note_painter.h"

namespace larmor {

void Box::include(const Vec3d& point) {
    if (!std::isfinite(length(point))) return;
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

std::vector<QRectF> Overlay::paintMarks(QPainter& painter, const Lettering::Layout& layout) const {
    painter.setFont(pictureFont());
    std::vector<QRectF> taken = layout.taken;
    if (words.insetWidth > 0) taken.push_back(layout.insets);
    std::vector<PlacedNote> placed = placeArrows(*this, taken);
    const auto before = std::ssize(taken);
    if (words.show.contains(Annotation::ScaleBar)) taken.push_back(paintScaleBar(painter, *this, layout.scaleBar));
    if (words.show.contains(Annotation::Axes)) paintAxes(painter, *this, taken);
    std::vector<QRectF> painted(taken.begin() + before, taken.end());
    if (notes.empty()) return painted;
    if (words.show.contains(Annotation::Axes)) reserveAxes(*this, taken);
    placeLabels(placed, *this, taken);
    std::ranges::copy(paintNotes(painter, *this, placed), std::back_inserter(painted));
    return painted;
}

bool isClear(const QRectF& area, const std::vector<QRectF>& taken) {
    return std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(area); });
}

void reserveLine(const QLineF& line, std::vector<QRectF>& taken) {
    const int pieces = 1 + int(std::min(line.length() / 6, 400.0));
    for (int i = 0; i <= pieces; ++i)
        taken.emplace_back(line.pointAt(double(i) / pieces) - QPointF(2, 2), QSizeF(4, 4));
}

}  // namespace larmor
