#pragma once

#include <glm/mat4x4.hpp>

#include "view/camera.h"

namespace larmor {

/// A camera on a screen: the one matrix through which the shaders, the lines, the kernels and the mouse all see.
class ViewProjection {
public:
    ViewProjection(const Camera& camera, QSizeF screen);

    /// To clip space, from offsets from the target in radii, which float32 can hold. Its w is 1 at the target.
    const glm::dmat4& matrix() const { return matrix_; }

    /// A point's clip coordinates, but with how far it lies beyond the target, in radii, for z.
    glm::dvec4 see(const Vec3d& point) const;

    /// Its dot product with such an offset and 1 is above 0 for what is left out.
    glm::dvec4 cut() const;

    /// The way to the eye, not of unit length, from such an offset.
    Vec3d towardEyeFrom(const Vec3d& offset) const;

    /// From the screen's lower left corner.
    QPointF placeOf(const glm::dvec4& seen) const;

    /// The point that shows at such a place, at a depth from 0 to 1.
    Vec3d pointAt(QPointF place, double depth) const;

    /// For an image whose square cells are `cellSize` across, from the screen's lower left corner.
    Projection inCells(double cellSize) const;

private:
    Camera camera_;
    QSizeF screen_;
    Vec3d forward_;
    glm::dvec3 shift_;  ///< of the target from the screen's middle, in clip space
    glm::dmat4 matrix_;
};

}  // namespace larmor
