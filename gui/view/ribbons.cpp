#include "view/ribbons.h"

#include <cmath>

namespace larmor {
namespace {

double sizeOf(QPointF vector) {
    return std::sqrt(QPointF::dotProduct(vector, vector));
}

QPointF directionOf(QPointF vector) {
    const double size = sizeOf(vector);
    return size > 0 ? vector / size : QPointF();
}

}  // namespace

Ribbons::Ribbons(const Camera& camera, const Canvas& canvas)
    : view_(camera, canvas.pixels), ratio_(canvas.pixelRatio), scale_(camera.scale(canvas.pixels)) {}

void Ribbons::add(const Vec3d& point, QRgb color) {
    const glm::dvec4 now = view_.see(point);
    const std::optional<glm::dvec4> before = std::exchange(last_, now);
    if (!std::isfinite(now.x * now.x + now.y * now.y + now.z * now.z)) return last_.reset();
    constexpr double nearest = 0.1;  // of the target's depth
    if (!before || before->w < nearest) pieces_.emplace_back();
    if (before && (before->w < nearest) != (now.w < nearest))
        keep(knotAt(*before + ((nearest - before->w) / (now.w - before->w)) * (now - *before), color));
    if (now.w >= nearest) keep(knotAt(now, color));
}

/// A knot that would not show is replaced by the next: triangles are what software OpenGL pays for.
void Ribbons::keep(const Knot& knot) {
    std::vector<Knot>& knots = pieces_.back();
    if (knots.size() >= 2 && sizeOf(knots.back().place - knots[knots.size() - 2].place) < 1.5) knots.pop_back();
    knots.push_back(knot);
}

void Ribbons::stroke(double width, bool halo) {
    for (const std::vector<Knot>& knots : pieces_) {
        if (halo) emitLine(knots, -3 * width * ratio_);
        emitLine(knots, width * ratio_ / 2);
    }
    pieces_.clear();
    last_.reset();
}

void Ribbons::emitLine(std::span<const Knot> knots, double halfWidth) {
    QPointF behind;
    for (std::size_t i = 0; i < knots.size() && knots.size() > 1; ++i) {
        const QPointF ahead = i + 1 < knots.size() ? directionOf(knots[i + 1].place - knots[i].place) : QPointF();
        if (QPointF::dotProduct(behind, ahead) < 0.5 && i > 0 && i + 1 < knots.size()) {
            // A sharp corner would twist the strip.
            emitPair(knots[i], behind, halfWidth, Join::Ends);
            emitPair(knots[i], ahead, halfWidth, Join::Starts);
        } else {
            emitPair(knots[i], directionOf(behind + ahead), halfWidth,
                     i == 0                  ? Join::Starts
                     : i + 1 == knots.size() ? Join::Ends
                                             : Join::Continues);
        }
        behind = ahead;
    }
}

/// A line's first and last vertex come twice, so that the triangles to the next line have no area.
void Ribbons::emitPair(const Knot& knot, QPointF along, double halfWidth, Join join) {
    const double reach = std::abs(halfWidth) + 0.5;
    for (const double offset : {-reach, reach}) {
        const QPointF place = knot.place + offset * QPointF(-along.y(), along.x());
        vertices_.insert(vertices_.end(), join == (offset < 0 ? Join::Starts : Join::Ends) ? 2 : 1,
                         {float(place.x()), float(place.y()), float(knot.depth), float(knot.away), float(offset),
                          float(halfWidth), knot.color});
    }
}

void Ribbons::segment(const Vec3d& from, const Vec3d& to, const QColor& color, double width) {
    add(from, color.rgba());
    add(to, color.rgba());
    stroke(width);
}

void Ribbons::arrowHead(const Vec3d& tip, const Vec3d& direction, const QColor& color, double size) {
    const Knot front = knotAt(view_.see(tip), color.rgba());
    const Knot back = knotAt(view_.see(tip - (size * pointLength()) * unit(direction)), color.rgba());
    const QPointF along = front.place - back.place;
    if (!(front.depth > 0.2 && sizeOf(along) > 0)) return;
    emitPair(back, directionOf(along), 0.36 * std::min(sizeOf(along), size * ratio_), Join::Starts);
    emitPair(front, directionOf(along), 0, Join::Ends);
}

}  // namespace larmor
