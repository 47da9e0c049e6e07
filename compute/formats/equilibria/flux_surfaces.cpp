#include "formats/equilibria/flux_surfaces.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "kernel/math/constants.h"

namespace larmor {
namespace {

/// Where a field line cuts the start of each period; empty if it leaves the map or turns back.
Outline returnsOf(const FieldMap& map, PlanePoint start, int periods) {
    const int steps = std::max(16, 100 / map.periods);
    const double h = 2 * constants::pi / map.periods / steps;
    const auto slope = [&](const Vec3d& at) {
        const Vec3d outward{std::cos(at.y), std::sin(at.y), 0};
        const Vec3d b = map.at({at.x * outward.x, at.x * outward.y, at.z});
        const double around = cross(outward, b).z;
        return std::abs(around) > 0.3 * length(b) ? Vec3d{at.x * dot(b, outward) / around, 1, at.x * b.z / around}
                                                  : notANumber<double>();
    };
    Outline cuts;
    Vec3d p{start.r, 0, start.z};
    for (int i = 1; i <= periods * steps; ++i) {
        const Vec3d a = slope(p), b = slope(p + h / 2 * a), c = slope(p + h / 2 * b), d = slope(p + h * c);
        p = p + h / 6 * (a + 2.0 * (b + c) + d);
        if (std::isnan(p.x)) return {};
        if (i % steps == 0) cuts.push_back({p.x, p.z});
    }
    return cuts;
}

}  // namespace

std::optional<NestedSurfaces> findNestedSurfaces(const FieldMap& map) {
    constexpr int starts = 96, turns = 20;
    const MapAxis &r = map.axes[0], &z = map.axes[2];
    const double height = z.first < 0 && z.last() > 0 ? 0 : (z.first + z.last()) / 2;
    const auto radiusOf = [&](int i) { return std::lerp(r.first, r.last(), (i + 0.5) / starts); };
    std::vector<double> spreads(starts, HUGE_VAL);
    tbb::parallel_for(0, starts, [&](int i) {
        const Outline cuts = returnsOf(map, {radiusOf(i), height}, turns * map.periods);
        if (cuts.empty()) return;
        const auto [low, high] = boxRound(cuts);
        spreads[i] = std::hypot(high.r - low.r, high.z - low.z);
    });
    // The axis lies in the widest band of lines that stay; narrow ones are islands, or run beside a coil.
    int first = 0, last = 0;
    for (int from = 0, to = 0; from < starts; from = to + 1) {
        for (to = from; to < starts && std::isfinite(spreads[to]);) ++to;
        if (to - from > last - first) std::tie(first, last) = std::pair(from, to);
    }
    if (last - first < 3) return std::nullopt;
    const auto axis = int(std::min_element(spreads.begin() + first, spreads.begin() + last) - spreads.begin());
    return NestedSurfaces{{radiusOf(axis), height}, radiusOf(last - 1)};
}

}  // namespace larmor
