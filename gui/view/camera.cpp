#include "view/camera.h"

#include <algorithm>
#include <cmath>

#include "kernel/math/constants.h"
#include "view/view_projection.h"

namespace larmor {
namespace {

constexpr double fill = 0.4;  // of the shorter side, for one radius

}  // namespace

Vec3d Camera::towardEye() const {
    return {std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth), std::sin(elevation)};
}

Vec3d Camera::right() const {
    return {-std::sin(azimuth), std::cos(azimuth), 0};
}

Vec3d Camera::up() const {
    return cross(towardEye(), right());
}

QRectF Camera::frameOn(QSizeF screen) const {
    return {frame.x() * screen.width(), frame.y() * screen.height(), frame.width() * screen.width(),
            frame.height() * screen.height()};
}

bool Camera::isSheet() const {
    const auto isAxis = [](const Vec3d& v) {
        return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}) > 0.99999;
    };
    return orthographic && isAxis(right()) && isAxis(up());
}

double Camera::scale(QSizeF screen) const {
    const QSizeF half = frameOn(screen).size() / 2;
    return std::min({fill * std::min(screen.width(), screen.height()), half.width() / reach.width(),
                     half.height() / reach.height()}) /
           radius;
}

QPointF Camera::project(const Vec3d& point, QSizeF screen) const {
    const ViewProjection view(*this, screen);
    const QPointF place = view.placeOf(view.see(point));
    return {place.x(), screen.height() - place.y()};
}

Vec3d Camera::pointAt(QPointF place, QSizeF screen, const Vec3d& onPlane, const Vec3d& normal) const {
    Camera aboutOrigin = *this;  // far from it, a short ray would lose its digits
    aboutOrigin.target = {};
    const ViewProjection view(aboutOrigin, screen);
    const QPointF fromBelow(place.x(), screen.height() - place.y());
    const Vec3d start = view.pointAt(fromBelow, 0.5), ray = view.pointAt(fromBelow, 0.99) - start;
    return target + (start + (dot(onPlane - target - start, normal) / dot(ray, normal)) * ray);
}

Projection Camera::projection(QSizeF screen, double cellSize) const {
    return ViewProjection(*this, screen).inCells(cellSize);
}

void Camera::orbit(QPointF drag) {
    constexpr double radiansPerPixel = 0.006;
    azimuth = std::remainder(azimuth - radiansPerPixel * drag.x(), 2 * constants::pi);
    elevation = std::clamp(elevation + radiansPerPixel * drag.y(), -constants::pi / 2, constants::pi / 2);
}

void Camera::pan(QPointF drag, QSizeF screen) {
    target = target + (1 / scale(screen)) * (drag.y() * up() - drag.x() * right());
}

void Camera::zoom(double factor) {
    radius = std::clamp(radius / factor, std::max(1e-30, 1e-12 * length(target)), 1e30);
}

}  // namespace larmor
