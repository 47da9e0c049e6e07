#include "maps/outline.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>
#include <span>

namespace larmor {

std::pair<PlanePoint, PlanePoint> boxRound(const Outline& outline) {
    const auto [inner, outer] = std::ranges::minmax(outline, {}, &PlanePoint::r);
    const auto [bottom, top] = std::ranges::minmax(outline, {}, &PlanePoint::z);
    return {{inner.r, bottom.z}, {outer.r, top.z}};
}

const Profile* profileOf(const Outline& outline) {
    std::vector<Profile::Point> corners;
    for (const auto& [r, z] : outline) corners.push_back({float(r), float(z)});
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    if (corners.size() > 1 && corners.front() == corners.back()) corners.pop_back();
    if (corners.size() < 3 || corners.size() > Profile::cornerLimit) return nullptr;
    const auto [low, high] = boxRound(outline);
    if (float(low.r) == float(high.r) || float(low.z) == float(high.z)) return nullptr;

    static std::mutex mutex;
    static std::list<Profile> known;
    const std::scoped_lock lock(mutex);
    for (const Profile& each : known) {
        if (std::ranges::equal(std::span(each.corner, each.corners), corners)) return &each;
    }
    Profile& profile = known.emplace_back();
    profile.corners = int(corners.size());
    std::ranges::copy(corners, profile.corner);
    profile.low = {float(low.r), float(low.z)};
    profile.high = {float(high.r), float(high.z)};
    const double width = (high.r - low.r) / Profile::cells, height = (high.z - low.z) / Profile::cells;
    const double reach = 0.51 * std::hypot(width, height);
    for (int row = 0; row < Profile::cells; ++row) {
        for (int column = 0; column < Profile::cells; ++column) {
            const double distance = profile.exactDistance(low.r + (column + 0.5) * width, low.z + (row + 0.5) * height);
            profile.room[row][column] = float(std::copysign(std::max(std::abs(distance) - reach, 0.0), distance));
        }
    }
    return &profile;
}

}  // namespace larmor
