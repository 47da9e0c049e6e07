#include "formats/tables/axial_symmetry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace larmor {

void mirrorAcrossAxis(FieldMap& map) {
    MapAxis& r = map.axes.front();
    if (r.along != Coordinate::R || std::abs(r.first / r.step - 0.5) > 1e-3) return;
    if (std::ranges::count(map.axes, Coordinate::Phi, &MapAxis::along) > 0) return;
    Grid grid{map.grid->rank, map.grid->nodes};
    for (std::size_t i = 0; i < map.grid->values.size(); ++i) {
        const Vec3d& value = map.grid->values[i];
        if (i % r.nodes == 0) grid.values.push_back({-value.x, -value.y, value.z});
        grid.values.push_back(value);
    }
    r.first -= r.step;
    grid.nodes[0] = ++r.nodes;
    map.grid = std::make_shared<Grid>(std::move(grid));
}

void makeParaxial(FieldMap& map, ImportReport& report) {
    const std::vector<Vec3d>& given = map.grid->values;
    const auto isTransverse = [](const Vec3d& value) {
        return std::abs(value.x) + std::abs(value.y) > 1e-9 * std::abs(value.z);
    };
    if (map.axes.size() != 1 || map.axes[0].along != Coordinate::Z || std::ranges::any_of(given, isTransverse)) return;
    // Less the slope of each node's last number, to second order.
    const auto fallOf = [&](const std::vector<Vec3d>& values, std::size_t i) {
        const std::size_t low = i > 0 && !std::isnan(values[i - 1].z) ? i - 1 : i;
        const std::size_t high = i + 1 < values.size() && !std::isnan(values[i + 1].z) ? i + 1 : i;
        return high == low ? 0 * values[i].z
                           : (values[low].z - values[high].z) / (double(high - low) * map.axes[0].step);
    };
    Grid grid = *map.grid;
    for (std::size_t i = 0; i < given.size() && map.ofVoltage; ++i) grid.values[i].z = fallOf(given, i);
    for (std::size_t i = 0; i < given.size(); ++i) grid.values[i].x += fallOf(grid.values, i) / 2;
    map = {.electric = map.electric,
           .axes = map.axes,
           .grid = std::make_shared<Grid>(std::move(grid)),
           .paraxial = true,
           .imaginary = map.imaginary};
    report.assume(fmt::format("The table is of {0}z on an axis of symmetry; off it, {0}r = −(r/2) d{0}z/dz.",
                              map.electric ? 'E' : 'B'),
                  "off_axis");
}

}  // namespace larmor
