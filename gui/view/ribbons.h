#pragma once

#include <QColor>
#include <optional>
#include <span>
#include <vector>

#include "view/canvas.h"
#include "view/view_projection.h"

namespace larmor {

/// As shaders/ribbon.vert takes it.
struct RibbonVertex {
    float x, y;  ///< in pixels, from the lower left
    float depth, away;
    float offset, halfWidth;  ///< in pixels; a negative width makes a soft halo
    QRgb color;
};

/// Turns lines in space into one strip of triangles that faces the eye. Widths are in points.
class Ribbons {
public:
    Ribbons(const Camera& camera, const Canvas& canvas);

    /// Extends the present line.
    void add(const Vec3d& point, QRgb color);

    /// Draws the present line, and starts another.
    void stroke(double width, bool halo = false);

    void segment(const Vec3d& from, const Vec3d& to, const QColor& color, double width);

    /// A head whose tip is at `tip`. It shrinks as the direction turns toward the eye.
    void arrowHead(const Vec3d& tip, const Vec3d& direction, const QColor& color, double size);

    /// The length in space of one point.
    double pointLength() const { return ratio_ / scale_; }

    std::vector<RibbonVertex> take() { return std::move(vertices_); }

private:
    enum class Join { Starts, Continues, Ends };

    struct Knot {
        QPointF place;
        double depth, away;
        QRgb color;
    };

    Knot knotAt(const glm::dvec4& seen, QRgb color) const { return {view_.placeOf(seen), seen.w, seen.z, color}; }
    void keep(const Knot& knot);
    void emitPair(const Knot& knot, QPointF along, double halfWidth, Join join);
    void emitLine(std::span<const Knot> knots, double halfWidth);

    ViewProjection view_;
    double ratio_, scale_;
    std::optional<glm::dvec4> last_;
    std::vector<std::vector<Knot>> pieces_;  ///< of the present line, which the eye's plane may cut
    std::vector<RibbonVertex> vertices_;
};

}  // namespace larmor
