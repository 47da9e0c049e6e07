#pragma once

#include <QRectF>

#include "kernel/picture/projection.h"

namespace larmor {

/// Looks at a sphere from outside, with z up. Screen lengths may be in any unit, as long as a call uses one.
struct Camera {
    Vec3d target{};
    double radius = 1;  ///< of the sphere that fills the view
    double azimuth = -1.05;
    double elevation = 0.4;
    bool orthographic = false;
    QRectF frame{0, 0, 1, 1};  ///< the part of the screen that the words leave for the subject, in shares
    QSizeF reach{1, 1};        ///< the radii to the side and upward that must fit in it
    bool folded = false;       ///< a point shows at (r, 0, z)
    Vec3d cutAxis{};           ///< if not zero, what is on the eye's side of a plane across it is left out
    double cutAt = 0;

    Vec3d towardEye() const;
    Vec3d right() const;
    Vec3d up() const;

    /// With y down.
    QRectF frameOn(QSizeF screen) const;

    /// Whether it looks along an axis with no perspective, so that the picture is a graph.
    bool isSheet() const;

    /// Screen length of one unit at the target.
    double scale(QSizeF screen) const;

    /// With y down, as Qt has it. The point must be well in front of the eye.
    QPointF project(const Vec3d& point, QSizeF screen) const;

    /// The point of a plane that shows at a place. Not finite if the plane is seen edge on.
    Vec3d pointAt(QPointF place, QSizeF screen, const Vec3d& onPlane, const Vec3d& normal) const;

    /// For an image whose square cells are `cellSize` across, from the screen's lower left corner.
    Projection projection(QSizeF screen, double cellSize) const;

    void orbit(QPointF drag);
    void pan(QPointF drag, QSizeF screen);
    void zoom(double factor);

    bool operator==(const Camera&) const = default;
};

}  // namespace larmor
