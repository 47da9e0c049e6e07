#include "view/note_painter.h"

#include "view/math_text.h"
#include "view/view_projection.h"

namespace larmor {
namespace {

constexpr double symbolRadius = 8;

MathText textOf(const Note& note, const Overlay& overlay) {
    return {note.text, overlay.words.canvas.figure ? 12 : 15};
}

/// Where notes may stand: within the axes of a graph, or else anywhere.
QRectF areaOf(const Overlay& overlay) {
    const QSizeF screen = overlay.words.canvas.points();
    return overlay.camera.isSheet() && overlay.words.show.contains(Annotation::Axes) ? overlay.camera.frameOn(screen)
                                                                                     : QRectF({}, screen);
}

/// Nothing if it is out of view.
std::optional<QPointF> placeOf(const Vec3d& point, const ViewProjection& view, const Overlay& overlay) {
    const glm::dvec4 seen = view.see(point);
    const QPointF place(view.placeOf(seen).x(), overlay.words.canvas.points().height() - view.placeOf(seen).y());
    return seen.w > 0.1 && std::isfinite(place.manhattanLength()) && areaOf(overlay).contains(place)
               ? std::optional(place)
               : std::nullopt;
}

void aim(PlacedNote& placed, const Camera& camera, QSizeF screen) {
    Vec3d arrow = *placed.note->arrow;
    if (!(length(arrow) > 1e-3)) return;
    if (const Vec3d outward = unit(Vec3d{placed.note->at.x, placed.note->at.y, 0});
        camera.folded && length(outward) > 0)
        arrow = {dot(arrow, outward), cross(outward, arrow).z, arrow.z};
    const double facing = dot(unit(arrow), camera.towardEye());
    if (std::abs(facing) > 0.96) {
        placed.toward = facing > 0 ? 1 : -1;
        return;
    }
    const double full = std::clamp(camera.scale(screen) * camera.radius / 3.2, 30.0, 64.0);
    placed.arrow.setP2(placed.arrow.p1() + full * QPointF(dot(arrow, camera.right()), -dot(arrow, camera.up())));
}

/// The nearest clear place, and of those the one that lies most in the direction of the arrow.
QRectF labelPlace(const PlacedNote& placed, const Overlay& overlay, const std::vector<QRectF>& taken) {
    const QRectF area = areaOf(overlay);
    QRectF box({}, textOf(*placed.note, overlay).size() + QSizeF(4, 0));
    const double first = placed.arrow.isNull() ? 0 : -placed.arrow.angle() * constants::pi / 180;
    const auto boxAt = [&](double distance, double angle) {
        const QPointF way(std::cos(angle), std::sin(angle));
        const double toEdge = std::min(box.width() / std::abs(way.x()), box.height() / std::abs(way.y())) / 2;
        box.moveCenter(placed.arrow.p2() + (distance < 0 ? 0 : distance + toEdge) * way);
        box.translate(std::max(0.0, area.left() + 2 - box.left()) + std::min(0.0, area.right() - 2 - box.right()),
                      std::max(0.0, area.top() + 2 - box.top()) + std::min(0.0, area.bottom() - 2 - box.bottom()));
        return box;
    };
    if (!placed.note->arrow && placed.note->path.empty() && isClear(boxAt(-1, 0), taken)) return box;
    for (const int distance : {4, 11, 20, 32, 48, 70, 100, 140}) {
        for (const int eighths : {0, -1, 1, -2, 2, -3, 3, 4}) {
            if (isClear(boxAt(distance, first + eighths * constants::pi / 4), taken)) return box;
        }
    }
    return boxAt(4, first);
}

void paintArrow(QPainter& painter, const QLineF& line, const QColor& color, double rim) {
    const double head = std::min(11.0, line.length());
    const QPointF along = (line.p2() - line.p1()) / line.length(), side(-along.y(), along.x()),
                  neck = line.p2() - head * along;
    painter.setPen(rim > 0 ? QPen(color, rim, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin) : Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({line.p1() + 1.2 * side, neck + 1.2 * side, neck + 0.45 * head * side, line.p2(),
                                   neck - 0.45 * head * side, neck - 1.2 * side, line.p1() - 1.2 * side}));
}

void paintSymbol(QPainter& painter, const PlacedNote& placed, const Palette& palette) {
    const QPointF middle = placed.arrow.p1();
    painter.setPen(QPen(placed.note->color, 1.8));
    painter.setBrush(palette.background());
    painter.drawEllipse(middle, symbolRadius, symbolRadius);
    painter.setBrush(placed.note->color);
    if (placed.toward > 0) return painter.drawEllipse(middle, 1.6, 1.6);
    for (const QPointF way : {QPointF(0.7, 0.7), QPointF(0.7, -0.7)})
        painter.drawLine(middle - symbolRadius * way, middle + symbolRadius * way);
}

QRectF paintPath(QPainter& painter, const Note& note, const Overlay& overlay) {
    const ViewProjection view(overlay.camera, overlay.words.canvas.points());
    std::vector<QPolygonF> pieces(1);
    for (const Vec3d& point : note.path) {
        const std::optional<QPointF> place = placeOf(point, view, overlay);
        if (place) pieces.back() << *place;
        if (!place && !pieces.back().empty()) pieces.emplace_back();
    }
    QRectF bounds;
    painter.setPen(QPen(note.color, 1.3, Qt::DashLine, Qt::FlatCap));
    for (const QPolygonF& piece : pieces) {
        if (piece.size() < 2) continue;
        painter.drawPolyline(piece);
        bounds |= piece.boundingRect().adjusted(-2, -2, 2, 2);
    }
    return bounds;
}

}  // namespace

std::vector<PlacedNote> placeArrows(const Overlay& overlay, std::vector<QRectF>& taken) {
    const QSizeF screen = overlay.words.canvas.points();
    const ViewProjection view(overlay.camera, screen);
    std::vector<PlacedNote> all;
    for (const Note& note : overlay.notes) {
        std::optional<QPointF> place = placeOf(note.at, view, overlay);
        for (auto point = note.path.rbegin(); !place && point != note.path.rend(); ++point)
            place = placeOf(*point, view, overlay);
        if (!place) continue;
        PlacedNote& placed = all.emplace_back(&note, QLineF(*place, *place));
        if (note.arrow) aim(placed, overlay.camera, screen);
        if (note.arrow) reserveLine(placed.arrow, taken);
        if (placed.toward != 0)
            taken.push_back(QRectF(*place, *place).adjusted(-symbolRadius, -symbolRadius, symbolRadius, symbolRadius));
    }
    return all;
}

void placeLabels(std::vector<PlacedNote>& all, const Overlay& overlay, std::vector<QRectF> taken) {
    const ViewProjection view(overlay.camera, overlay.words.canvas.points());
    for (const Note& note : overlay.notes) {
        for (const Vec3d& point : note.path) {
            if (const std::optional<QPointF> place = placeOf(point, view, overlay))
                taken.emplace_back(*place, QSizeF(1, 1));
        }
    }
    for (PlacedNote& placed : all) {
        if (!placed.note->text.isEmpty()) taken.push_back(placed.label = labelPlace(placed, overlay, taken));
    }
}

std::vector<QRectF> paintNotes(QPainter& painter, const Overlay& overlay, const std::vector<PlacedNote>& all) {
    const Palette& palette = overlay.words.palette;
    std::vector<QRectF> painted;
    for (const Note& note : overlay.notes) {
        if (!note.path.empty()) painted.push_back(paintPath(painter, note, overlay));
    }
    for (const PlacedNote& placed : all) {
        if (placed.arrow.length() < 1) continue;
        if (!overlay.words.canvas.transparent) paintArrow(painter, placed.arrow, faded(palette.background(), 0.7), 3);
        paintArrow(painter, placed.arrow, placed.note->color, 0);
    }
    for (const PlacedNote& placed : all) {
        const auto& [note, arrow, toward, label] = placed;
        painted.push_back(QRectF(arrow.p1(), arrow.p2()).normalized().adjusted(-11, -11, 11, 11) |
                          label.adjusted(-2, -2, 2, 2));
        if (toward != 0) paintSymbol(painter, placed, palette);
        if (label.isNull()) continue;
        const QPointF nearest(std::clamp(arrow.x2(), label.left(), label.right()),
                              std::clamp(arrow.y2(), label.top(), label.bottom()));
        painter.setPen(QPen(note->color, 0.7));
        if (QLineF(arrow.p2(), nearest).length() > 16) painter.drawLine(arrow.p2(), nearest);
        overlay.words.paintBackdrop(painter, label);
        painter.setPen(note->color);
        textOf(*note, overlay).paint(painter, label.topLeft() + QPointF(2, 0));
    }
    return painted;
}

}  // namespace larmor
