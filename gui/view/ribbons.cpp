#include "view/ribbons.h"

#include <algorithm>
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
    : view_(camera, canvas.pixels), ratio_(canvas.pixelRatio), scale_(camera.scale(canvas.pixels)), camera_(camera) {}

void Ribbons::add(const Vec3d& point, QRgb color) {
    const glm::dvec4 now = view_.see(point);
    const std::optional<glm::dvec4> before = std::exchange(last_, now);
    if (!std::isfinite(now.x * now.x + now.y * now.y + now.z * now.z)) return last_.reset();
    constexpr double nearest = 0.1;  // of the target's depth
    double room = now.w - nearest;   // below 0 where it is left out
    if (obeysCut && !camera_.folded) {
        const Vec3d offset = (1 / camera_.radius) * (point - camera_.target);
        room = std::min(room, -glm::dot(cut_, glm::dvec4(offset.x, offset.y, offset.z, 1)));
    }
    const double roomBefore = std::exchange(lastRoom_, room);
    if (!before || roomBefore < 0) pieces_.emplace_back();
    if (before && (roomBefore < 0) != (room < 0)) {
        const glm::dvec4 crossing = *before + (roomBefore / (roomBefore - room)) * (now - *before);
        if (crossing.w > nearest / 2) keep(knotAt(crossing, color));
    }
    if (room >= 0) keep(knotAt(now, color));
}

/// A knot that would not show is replaced by the next: triangles are what software OpenGL pays for.
void Ribbons::keep(const Knot& knot) {
    std::vector<Knot>& knots = pieces_.back();
    constexpr double longest = 24, mostSag = 0.2;  // pixels
    const QPointF chord = knots.size() >= 2 ? knot.place - knots[knots.size() - 2].place : QPointF(longest, 0);
    // An arc sags by a quarter of how far its end lies from its first heading.
    const double sag = sizeOf(chord - sizeOf(chord) * heading_) / 4;
    const bool onward = !knots.empty() && QPointF::dotProduct(knot.place - knots.back().place, chord) > 0;
    if (sizeOf(chord) < 1.5 || (sizeOf(chord) < longest && sag < mostSag && onward)) {
        knots.pop_back();
    } else if (!knots.empty()) {
        heading_ = directionOf(knot.place - knots.back().place);
    }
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

void Ribbons::strokeTube(double width, double arrowSpacing, bool halo) {
    for (const std::vector<Knot>& knots : pieces_) {
        if (halo) emitLine(knots, -2 * width * ratio_);
        emitTube(knots, width * ratio_ / 2, arrowSpacing * ratio_);
    }
    pieces_.clear();
    last_.reset();
}

std::vector<RibbonVertex> Ribbons::take() {
    std::ranges::stable_sort(stretches_, std::greater(), &Stretch::away);
    for (const Stretch& stretch : stretches_)
        vertices_.insert(vertices_.end(), &tubes_[stretch.first], &tubes_[stretch.end - 1] + 1);
    return std::move(vertices_);
}

void Ribbons::emitTube(std::span<const Knot> knots, double halfWidth, double arrowSpacing) {
    constexpr std::size_t knotsInStretch = 6;
    const auto along = [&](std::size_t i) {
        return directionOf(knots[std::min(i + 1, knots.size() - 1)].place - knots[i > 0 ? i - 1 : 0].place);
    };
    const auto widthAt = [&](std::size_t i) { return halfWidth / std::max(knots[i].depth, 0.5); };
    for (std::size_t first = 0; first + 1 < knots.size(); first += knotsInStretch) {
        const std::size_t last = std::min(first + knotsInStretch, knots.size() - 1), start = tubes_.size();
        for (std::size_t i = first; i <= last; ++i)
            emitPair(knots[i], along(i), widthAt(i),
                     i == first  ? Join::Starts
                     : i == last ? Join::Ends
                                 : Join::Continues,
                     true);
        // In a flat orbit, the later stretch lies on top.
        stretches_.push_back({std::round(100 * knots[last].away), start, tubes_.size()});
    }
    // From the front, so that the heads travel with the particle. A bend tighter than a head gets none.
    double toNext = 0;
    for (std::size_t i = knots.size(); i-- > 1;) {
        const double size = 4 * widthAt(i) + 4 * ratio_, step = sizeOf(knots[i].place - knots[i - 1].place);
        const bool gentle = sizeOf(along(i) - along(i - 1)) * size <= step;
        if (toNext <= 0 && gentle) {
            Knot back = knots[i], front = knots[i];
            back.place += (i + 1 < knots.size() ? -size / 2 : 0) * along(i);
            front.place = back.place + size * along(i);
            const std::size_t start = tubes_.size();
            emitPair(back, along(i), 0.42 * size, Join::Starts, true);
            emitPair(front, along(i), 0, Join::Ends, true);
            stretches_.push_back({std::round(100 * back.away) - 4, start, tubes_.size()});
            toNext = arrowSpacing;
        }
        toNext -= step;
    }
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
void Ribbons::emitPair(const Knot& knot, QPointF along, double halfWidth, Join join, bool tube) {
    constexpr QPointF lamp(-0.5, 0.65);  // as in shaders/solid.frag
    const QPointF side(-along.y(), along.x());
    const double reach = std::abs(halfWidth) + 0.5;
    std::vector<RibbonVertex>& strip = tube ? tubes_ : vertices_;
    for (const double offset : {-reach, reach}) {
        const QPointF place = knot.place + offset * side;
        strip.insert(strip.end(), join == (offset < 0 ? Join::Starts : Join::Ends) ? 2 : 1,
                     {float(place.x()), float(place.y()), float(knot.depth), float(knot.away), float(offset),
                      float(halfWidth), float(tube), float(QPointF::dotProduct(side, lamp)), knot.color});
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
