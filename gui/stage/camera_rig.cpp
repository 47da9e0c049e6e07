#include "stage/camera_rig.h"

#include <algorithm>

namespace larmor {

void CameraRig::reset(const Sphere& extent, const PoseModel& pose) {
    camera = {extent.center, extent.radius};
    widening_ = true;
    place(pose);
    moved_ = false;
}

void CameraRig::place(const PoseModel& pose) {
    camera = {pose.target.value_or(camera.target), pose.radius.value_or(camera.radius),
              pose.azimuth.value_or(camera.azimuth), pose.elevation.value_or(camera.elevation), camera.orthographic};
    camera.zoom(1);
    moved_ = true;
    if (pose.radius) widening_ = false;
}

void CameraRig::orbit(QPointF drag) {
    camera.orbit(drag);
    moved_ = true;
}

void CameraRig::fit(const Sphere& bounds) {
    widening_ = moved_ = true;
    camera.target = bounds.center;
    if (bounds.radius > 0) camera.zoom(camera.radius / bounds.radius);
}

Camera& CameraRig::take() {
    widening_ = false;
    moved_ = true;
    return camera;
}

void CameraRig::trail(const Sphere& bounds, double seconds) {
    constexpr double lagSeconds = 1;
    const Vec3d offset = bounds.center - camera.target;
    const double eased = 1 - std::exp(-seconds / lagSeconds);
    camera.target = camera.target + std::max(eased, 1 - 0.5 * camera.radius / length(offset)) * offset;
}

void CameraRig::widen(const Sphere& bounds) {
    const Sphere both = enclosing({camera.target, camera.radius}, bounds);
    camera.target = both.center;
    if (both.radius != camera.radius) camera.zoom(camera.radius / both.radius);
}

Sphere enclosing(const Sphere& first, const Sphere& second) {
    const Vec3d offset = second.center - first.center;
    const double outside = length(offset) + second.radius - first.radius;
    if (!(outside > 0) || !std::isfinite(outside)) return first;
    const double shift = std::min(outside / 2, length(offset));
    return {first.center + (shift > 0 ? shift / length(offset) : 0) * offset, first.radius + outside - shift};
}

}  // namespace larmor
