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
    float tube, lamp;         ///< 1 if it is shaded as a tube; how far its positive side faces the lamp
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

    /// The same, but shaded as a tube, with an arrowhead for every `arrowSpacing` of its length. Tubes hide one
    /// another, and lie over all plain lines.
    void strokeTube(double width, double arrowSpacing, bool halo);

    void segment(const Vec3d& from, const Vec3d& to, const QColor& color, double width);

    /// A head whose tip is at `tip`. It shrinks as the direction turns toward the eye.
    void arrowHead(const Vec3d& tip, const Vec3d& direction, const QColor& color, double size);

    /// The length in space of one point.
    double pointLength() const { return ratio_ / scale_; }

    std::vector<RibbonVertex> take();

    bool obeysCut = false;

private:
    enum class Join { Starts, Continues, Ends };

    struct Knot {
        QPointF place;
        double depth, away;
        QRgb color;
    };

    /// A short stretch of a tube, as a range of `tubes_`.
    struct Stretch {
        double away;
        std::size_t first, end;
    };

    Knot knotAt(const glm::dvec4& seen, QRgb color) const { return {view_.placeOf(seen), seen.w, seen.z, color}; }
    void keep(const Knot& knot);
    void emitPair(const Knot& knot, QPointF along, double halfWidth, Join join, bool tube = false);
    void emitTube(std::span<const Knot> knots, double halfWidth, double arrowSpacing);
    void emitLine(std::span<const Knot> knots, double halfWidth);

    ViewProjection view_;
    double ratio_, scale_;
    Camera camera_;
    glm::dvec4 cut_ = view_.cut();
    std::optional<glm::dvec4> last_;
    double lastRoom_ = 0;
    QPointF heading_;                        ///< from the last knot but one
    std::vector<std::vector<Knot>> pieces_;  ///< of the present line, which the eye's plane may cut
    std::vector<RibbonVertex> vertices_, tubes_;
    std::vector<Stretch> stretches_;
};

}  // namespace larmor
