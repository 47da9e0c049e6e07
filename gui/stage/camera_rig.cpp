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
    goal_.reset();
    camera.target = pose.target.value_or(camera.target);
    camera.radius = pose.radius.value_or(camera.radius);
    camera.azimuth = pose.azimuth.value_or(camera.azimuth);
    camera.elevation = pose.elevation.value_or(camera.elevation);
    camera.zoom(1);
    moved_ = true;
    if (pose.radius) widening_ = false;
}

void CameraRig::glideFrom(const Camera& start) {
    goal_ = std::exchange(camera, start);
    glided_ = 0;
}

void CameraRig::glide(double seconds) {
    constexpr double lagSeconds = 0.2, glideSeconds = 1.5;
    if (!goal_) return;
    glided_ += seconds;
    const double share = seconds > 0 && glided_ < glideSeconds ? 1 - std::exp(-seconds / lagSeconds) : 1;
    camera.target = camera.target + share * (goal_->target - camera.target);
    camera.radius *= std::pow(goal_->radius / camera.radius, share);
    camera.azimuth += share * std::remainder(goal_->azimuth - camera.azimuth, 2 * constants::pi);
    camera.elevation = std::lerp(camera.elevation, goal_->elevation, share);
    if (share == 1) goal_.reset();
}

void CameraRig::orbit(QPointF drag) {
    goal_.reset();
    camera.orbit(drag);
    moved_ = true;
}

void CameraRig::fit(const Sphere& bounds) {
    widening_ = moved_ = true;
    camera.target = bounds.center;
    if (bounds.radius > 0) camera.zoom(camera.radius / bounds.radius);
}

Camera& CameraRig::take() {
    goal_.reset();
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
