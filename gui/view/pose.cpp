#include "view/pose.h"

#include <fmt/format.h>

#include "support/text.h"

namespace larmor {

Pose poseOf(const Camera& camera) {
    // To a fraction of a pixel. Further digits are the round-off of dragging and fitting.
    const double step = std::pow(10.0, std::floor(std::log10(camera.radius)) - 4);
    const auto plain = [&](double value) {
        return Entry{fmt::format("{}", roundedToDigits(step * std::round(value / step), 15) + 0.0)};
    };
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
