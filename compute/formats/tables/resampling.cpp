#include "formats/tables/resampling.h"

#include <algorithm>
#include <cmath>

#include "formats/import.h"

namespace larmor {

std::array<int, 3> evenNodeCounts(const std::vector<TableAxis>& axes) {
    std::array<double, 3> had{1, 1, 1}, wanted{1, 1, 1};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        had[i] = double(axes[i].size());
        const double finest = std::round(axes[i].span() / axes[i].smallestGap()) + 1;
        wanted[i] = axes[i].isEven() ? had[i] : std::clamp(finest, had[i], double(mapNodeLimit));
    }
    constexpr double growthLimit = 8, alwaysAffordable = 2e6;
    const double budget = std::clamp(growthLimit * had[0] * had[1] * had[2], alwaysAffordable, double(mapNodeLimit));
    while (wanted != had && wanted[0] * wanted[1] * wanted[2] > budget) {
        const int most = std::ranges::max({0, 1, 2}, {}, [&](int i) { return wanted[i] / had[i]; });
        wanted[most] = std::max(had[most], std::floor(0.95 * wanted[most]));
    }
    return {int(wanted[0]), int(wanted[1]), int(wanted[2])};
}

void resample(Grid& grid, int axis, const std::vector<double>& planes, int nodes) {
    std::size_t inner = 1;
    for (int i = 0; i < axis; ++i) inner *= grid.nodes[i];
    const std::size_t outer = grid.values.size() / (inner * planes.size());
    const double step = (planes.back() - planes.front()) / (nodes - 1);
    std::vector<Vec3d> values;
    values.reserve(inner * nodes * outer);
    for (std::size_t slab = 0; slab < outer; ++slab) {
        std::size_t below = 0;
        for (int node = 0; node < nodes; ++node) {
            const double at = planes.front() + node * step;
            while (below + 2 < planes.size() && planes[below + 1] <= at) ++below;
            const double share = (at - planes[below]) / (planes[below + 1] - planes[below]);
            const Vec3d* low = &grid.values[(slab * planes.size() + below) * inner];
            const Vec3d* high = low + inner;
            // A node on a plane must not catch the NaN of a missing neighbour.
            constexpr double onPlane = 1e-9;
            if (share < onPlane) high = low;
            if (share > 1 - onPlane) low = high;
            for (std::size_t i = 0; i < inner; ++i) values.push_back(low[i] + share * (high[i] - low[i]));
        }
    }
    grid.nodes[axis] = nodes;
    grid.values = std::move(values);
}

}  // namespace larmor
