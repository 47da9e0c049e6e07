#include "view/pose.h"

#include <fmt/format.h>

namespace larmor {

Pose poseOf(const Camera& camera) {
    const auto plain = [](double value) { return Entry{fmt::format("{}", value)}; };
    const auto degrees = [](double angle) { return Entry{fmt::format("{:.5g} deg", angle * 180 / constants::pi)}; };
    return {{plain(camera.target.x), plain(camera.target.y), plain(camera.target.z)},
            plain(camera.radius),
            degrees(camera.azimuth),
            degrees(camera.elevation)};
}

Scene withCamera(Scene scene, const Camera& camera) {
    scene.view.pose = poseOf(camera);
    return scene;
}

}  // namespace larmor
