#include "maps/outline.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>
#include <numeric>
#include <span>
#include <utility>

namespace larmor {
namespace {

/// The one of a few points in a cell that is farthest from its edges, so that no rounding can change its side.
Profile::Point witnessIn(const Profile& profile, const Profile::Edges& edges, PlanePoint middle, PlanePoint size) {
    Profile::Point best{};
    double farthest = -1;
    for (const PlanePoint& way : {PlanePoint{0, 0}, {0.41, 0.23}, {-0.19, 0.43}, {-0.37, -0.29}, {0.31, -0.47}}) {
        const Profile::Point point{float(middle.r + way.r * size.r), float(middle.z + way.z * size.z)};
        const double distance = std::abs(profile.distanceFrom<double>(edges, point.r, point.z));
        if (distance > std::exchange(farthest, std::max(farthest, distance))) best = point;
    }
    return best;
}

void indexEdges(Profile& profile) {
    const auto [low, high] = std::pair(profile.low, profile.high);
    const PlanePoint size{(double(high.r) - low.r) / Profile::cells, (double(high.z) - low.z) / Profile::cells};
    const double reach = 0.51 * std::hypot(size.r, size.z);  // from a cell's middle
    int used = profile.corners;
    std::iota(profile.listed, profile.listed + used, 0);
    profile.all = {{float(low.r - 77.7 * size.r), float(low.z - 31.3 * size.z)}, 0, short(used), 1};
    for (int cell = 0; cell < Profile::cells * Profile::cells; ++cell) {
        const int row = cell / Profile::cells, column = cell % Profile::cells;
        const PlanePoint middle{low.r + (column + 0.5) * size.r, low.z + (row + 0.5) * size.z};
        const double distance = profile.distanceFrom(profile.all, middle.r, middle.z);
        const bool far = std::abs(distance) > 2 * reach;
        profile.room[row][column] = far ? float(distance - std::copysign(reach, distance)) : 0;
        Profile::Edges& edges = profile.near[row][column] = profile.all;
        if (far || used + profile.corners > Profile::listedLimit) continue;
        edges.first = used;
        for (int edge = 0; edge < profile.corners; ++edge) {
            if (std::abs(profile.distanceFrom({{}, edge, 1, 1}, middle.r, middle.z)) <= std::abs(distance) + 2 * reach)
                profile.listed[used++] = edge;
        }
        edges.count = short(used - edges.first);
        edges.witness = witnessIn(profile, edges, middle, size);
        edges.side = short(profile.offsetFrom<double>(profile.all, edges.witness.r, edges.witness.z).z);
    }
}

}  // namespace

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
    indexEdges(profile);
    return &profile;
}

}  // namespace larmor
