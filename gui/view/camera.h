#pragma once

#include <QPointF>
#include <QSizeF>

#include "kernel/picture/projection.h"

namespace larmor {

/// Looks at a sphere from outside, with z up. Screen lengths may be in any unit, as long as a call uses one.
struct Camera {
    Vec3d target{};
    double radius = 1;  ///< of the sphere that fills the view
    double azimuth = -1.05;
    double elevation = 0.4;
    bool orthographic = false;
    double aside = 0;  ///< how far the target has moved right of what is looked at, to make room for plots

    Vec3d towardEye() const;
    Vec3d right() const;
    Vec3d up() const;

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
