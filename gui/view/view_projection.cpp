#include "view/view_projection.h"

#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_projection.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace larmor {
namespace {

constexpr double eyeDistance = 5;    // radii: a long lens, so that sizes can still be compared
constexpr double solidsReach = 100;  // radii before and behind the target, where there is no perspective

glm::dvec3 toGlm(const Vec3d& v) {
    return {v.x, v.y, v.z};
}

glm::dmat4 matrixOf(const Camera& camera, QSizeF screen) {
    const QSizeF half = screen / (2 * camera.scale(screen) * camera.radius);
    const glm::dvec3 eye = eyeDistance * toGlm(camera.towardEye());
    const glm::dmat4 view = glm::lookAt(eye, glm::dvec3(0), toGlm(camera.up()));
    if (camera.orthographic) {
        return glm::ortho(-half.width(), half.width(), -half.height(), half.height(), eyeDistance - solidsReach,
                          eyeDistance + solidsReach) *
               view;
    }
    const double angle = 2 * std::atan(half.height() / eyeDistance);
    return glm::infinitePerspective(angle, half.width() / half.height(), Projection::nearestDepth * eyeDistance) *
           view / eyeDistance;
}

}  // namespace

ViewProjection::ViewProjection(const Camera& camera, QSizeF screen)
    : camera_(camera),
      screen_(screen),
      forward_(-1.0 * camera.towardEye()),
      shift_(2 * camera.frame.center().x() - 1, 1 - 2 * camera.frame.center().y(), 0),
      matrix_(glm::translate(glm::dmat4(1), shift_) * matrixOf(camera, screen)) {}

glm::dvec4 ViewProjection::see(const Vec3d& point) const {
    const Vec3d shown = camera_.folded ? Vec3d{std::hypot(point.x, point.y), 0, point.z} : point;
    const Vec3d offset = (1 / camera_.radius) * (shown - camera_.target);
    const glm::dvec4 clip = matrix_ * glm::dvec4(toGlm(offset), 1);
    return {clip.x, clip.y, dot(forward_, offset), clip.w};
}

glm::dvec4 ViewProjection::cut() const {
    // No point has a negative r.
    const Vec3d axis = camera_.folded ? Vec3d{1, 0, 0} : camera_.cutAxis;
    if (axis == Vec3d{}) return {0, 0, 0, -1};
    const double side = camera_.folded || dot(axis, forward_) > 0 ? -1 : 1;
    return side *
           glm::dvec4(toGlm(axis), (dot(axis, camera_.target) - (camera_.folded ? 0 : camera_.cutAt)) / camera_.radius);
}

Vec3d ViewProjection::towardEyeFrom(const Vec3d& offset) const {
    return -1.0 * forward_ - (camera_.orthographic ? 0 : 1 / eyeDistance) * offset;
}

QPointF ViewProjection::placeOf(const glm::dvec4& seen) const {
    return {(seen.x / seen.w + 1) * screen_.width() / 2, (seen.y / seen.w + 1) * screen_.height() / 2};
}

Vec3d ViewProjection::pointAt(QPointF place, double depth) const {
    const glm::dvec3 offset = glm::unProject(glm::dvec3(place.x(), place.y(), depth), glm::dmat4(1), matrix_,
                                             glm::dvec4(0, 0, screen_.width(), screen_.height()));
    return camera_.target + camera_.radius * Vec3d{offset.x, offset.y, offset.z};
}

Projection ViewProjection::inCells(double cellSize) const {
    const auto row = [&](int i) { return Vec3d{matrix_[0][i], matrix_[1][i], matrix_[2][i]}; };
    const QSizeF cells = screen_ / cellSize;
    return {.center = camera_.target,
            .inverseSize = 1 / camera_.radius,
            .right = convert<float>(cells.width() / 2 * (row(0) - shift_.x * row(3))),
            .up = convert<float>(cells.height() / 2 * (row(1) - shift_.y * row(3))),
            .forward = convert<float>(forward_),
            .convergence = float(dot(row(3), forward_)),
            .middleColumn = float(cells.width() / 2 * (1 + shift_.x)),
            .middleRow = float(cells.height() / 2 * (1 + shift_.y)),
            .width = int(std::ceil(cells.width())),
            .height = int(std::ceil(cells.height())),
            .cutNormal = {float(cut().x), float(cut().y), float(cut().z)},
            .cutAt = float(-cut().w),
            .folded = camera_.folded};
}

}  // namespace larmor
