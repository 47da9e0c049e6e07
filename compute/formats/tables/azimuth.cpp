#include "formats/tables/azimuth.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernel/math/constants.h"
#include "maps/periodic_axis.h"
#include "support/text.h"

namespace larmor {
namespace {

/// The largest difference between two planes along an axis. A missing node counts for nothing.
double gapBetween(const Grid& grid, int axis, int first, int second) {
    std::size_t inner = 1;
    for (int i = 0; i < axis; ++i) inner *= grid.nodes[i];
    double gap = 0;
    for (std::size_t slab = 0; slab < grid.values.size(); slab += inner * grid.nodes[axis]) {
        for (std::size_t i = slab; i < slab + inner; ++i)
            gap = std::fmax(gap, length(grid.values[i + inner * first] - grid.values[i + inner * second]));
    }
    return gap;
}

/// Whether the field comes back to its first plane after that many cells: exactly if the table has that plane, and else
/// by a step like its others.
bool repeatsAfter(const Grid& grid, int axis, int cells) {
    double usual = 0, peak = 0;
    for (int i = 1; i < grid.nodes[axis]; ++i) usual = std::max(usual, gapBetween(grid, axis, i - 1, i));
    for (const Vec3d& value : grid.values) peak = std::fmax(peak, length(value));
    const double rounding = 1e-5 * peak;
    if (cells < grid.nodes[axis]) return gapBetween(grid, axis, 0, cells) <= 0.05 * usual + rounding;
    return cells > 3 && gapBetween(grid, axis, 0, cells - 1) <= 1.5 * usual + rounding;
}

}  // namespace

void closeRoundAxis(FieldMap& map, std::optional<int> periods, const std::string& name, ImportReport& report) {
    const auto phi = std::ranges::find(map.axes, Coordinate::Phi, &MapAxis::along);
    if (phi == map.axes.end()) return;
    const int axis = int(phi - map.axes.begin());
    constexpr double circle = 2 * constants::pi, degrees = 180 / constants::pi, mostPeriods = 1000;
    const std::string range = fmt::format("φ from {:.4g} to {:.4g} deg", phi->first * degrees, phi->last() * degrees);
    for (const int cells : {phi->nodes - 1, phi->nodes}) {
        const double count = periods ? *periods : std::round(circle / (cells * phi->step));
        constexpr double leeway = 0.02;  // of a cell, for angles that were rounded
        if (count > mostPeriods || !(std::abs(circle / count / phi->step - cells) < leeway)) continue;
        if (count > 1 && !periods) {
            if (!repeatsAfter(*map.grid, axis, cells)) continue;
            report.assume(fmt::format("The table, with {}, is one of {} periods.", range, count), "periods");
        }
        map.periods = int(count);
        map.periodStart = phi->first;
        map.grid = std::make_shared<Grid>(withOverlap(*map.grid, axis, cells));
        *phi = periodicAxis(phi->first, map.periods, cells);
        return;
    }
    map.periods = periods.value_or(1);
    const double period = circle / map.periods;
    map.periodStart = (phi->first + phi->last() - period) / 2;
    if (phi->last() - phi->first >= period) return;
    if (map.periods > 1) {
        throw InputError({name}, fmt::format("the table has {}, which is less than one of {}", range,
                                             counted(map.periods, "period")));
    }
    report.assume(fmt::format("The table has {}; other angles are off the map.", range), "periods");
}

}  // namespace larmor
