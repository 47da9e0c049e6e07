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

/// The least and the most of `way`·(q − middle), over the points q of the polygon within `radius` of the middle.
std::pair<double, double> extentAlong(const Profile& profile, const Vec3d& way, PlanePoint middle, double radius) {
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (int i = 0; i < profile.corners; ++i) {
        const Profile::Point first = profile.corner[(i > 0 ? i : profile.corners) - 1], last = profile.corner[i];
        const Vec3d from{first.r - middle.r, first.z - middle.z, 0},
            edge{double(last.r) - first.r, double(last.z) - first.z, 0};
        const double nearest = -dot(from, edge) / dot(edge, edge);
        const double half2 = nearest * nearest + (radius * radius - dot(from, from)) / dot(edge, edge);
        if (half2 < 0 || nearest + std::sqrt(half2) < 0 || nearest - std::sqrt(half2) > 1) continue;
        for (const double share : {nearest - std::sqrt(half2), nearest + std::sqrt(half2)}) {
            const double along = dot(way, from + std::clamp(share, 0.0, 1.0) * edge);
            least = std::min(least, along);
            most = std::max(most, along);
        }
    }
    return {least, most};
}

/// For the points within `reach` of the middle. All that can be nearest to them lies behind one straight line.
Profile::Bound boundAround(const Profile& profile, PlanePoint middle, const Vec3d& offset, double reach) {
    const double distance = std::hypot(offset.x, offset.y);
    const bool far = distance > 2 * reach;
    constexpr float tiny = 1e-30F;
    const Profile::Bound even =
        far ? Profile::Bound{float(distance - reach), 0, 0, tiny * float(offset.z)} : Profile::Bound{0, 0, 0, 1};
    // Near the polygon the line faces the inside, where particles mostly are.
    const double side = far ? offset.z : -1;
    const Vec3d toward = (-side * offset.z / distance) * Vec3d{offset.x, offset.y, 0};
    if (!(distance > 0) || distance > 16 * reach) return even;
    const auto [least, most] = extentAlong(profile, toward, middle, distance + 2 * reach);
    const Vec3d before = std::min(least - reach / 8, 0.0) * toward;
    if ((far ? least < distance - reach / 2 : least < -reach) ||
        profile.offsetFrom(profile.all, middle.r + before.x, middle.z + before.y).z != side)
        return even;
    const double rounding = 1e-6 * (std::abs(middle.r) + std::abs(middle.z) + distance + reach);
    return {float(least - rounding + toward.x * middle.r + toward.y * middle.z), float(-toward.x), float(-toward.y),
            float(side * (far ? tiny : std::max(most - least, reach / 2)))};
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
        const Vec3d offset = profile.offsetFrom(profile.all, middle.r, middle.z);
        const double distance = std::hypot(offset.x, offset.y);
        const bool far = distance > 2 * reach;
        profile.bounds[row][column] = boundAround(profile, middle, offset, reach);
        Profile::Edges& edges = profile.near[row][column] = profile.all;
        if (far || used + profile.corners > Profile::listedLimit) continue;
        edges.first = used;
        for (int edge = 0; edge < profile.corners; ++edge) {
            if (std::abs(profile.distanceFrom({{}, edge, 1, 1}, middle.r, middle.z)) <= distance + 2 * reach)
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
