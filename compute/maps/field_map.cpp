#include "maps/field_map.h"

#include <algorithm>
#include <cmath>

#include "kernel/math/constants.h"
#include "maps/spline.h"

namespace larmor {

Vec3d FieldMap::at(const Vec3d& point) const {
    const double phi = std::atan2(point.y, point.x);
    const double period = 2 * constants::pi / periods;
    const std::array coordinates{point.x, point.y, point.z, std::hypot(point.x, point.y),
                                 phi - period * std::floor((phi - periodStart) / period)};
    std::array<double, 3> cells{};
    for (std::size_t i = 0; i < axes.size(); ++i)
        cells[i] = (coordinates[std::size_t(axes[i].along)] - axes[i].first) / axes[i].step;
    const Vec3d place{cells[0], cells[1], cells[2]};
    if (ofPotential) {
        const auto [radial, turning, axial] = curlOfRTimes(coordinates[3], [&](int by) {
            const Vec3d part = (by > 0 ? 1 / axes[by - 1].step : 1) *
                               GridLookup{grid}.at(place, {int(by == 1), int(by == 2), int(by == 3)});
            return std::array{part.x, part.y, part.z};
        });
        const Vec3d slope = onAxis ? (1 / axes[2].step) * GridLookup{onAxis}.at({place.z, 0, 0}, {1, 0, 0}) : Vec3d{};
        return turnedAboutZ({radial, turning, axial}, phi) + Vec3d{-slope.y, slope.x, 0};
    }
    Vec3d v = GridLookup{grid}.at(place);
    if (ofVoltage) {
        std::array<double, 3> slopes{};
        for (int i = 0; i < grid->rank; ++i) {
            const Coordinate along = axes[i].along;
            const int component = along == Coordinate::R ? 0 : along == Coordinate::Phi ? 1 : int(along);
            slopes[component] = GridLookup{grid}.at(place, {int(i == 0), int(i == 1), int(i == 2)}).z / axes[i].step /
                                (along == Coordinate::Phi ? coordinates[3] : 1);
        }
        v = {-slopes[0], -slopes[1], -slopes[2]};
    }
    v = (coverage ? GridLookup{coverage}.at(place).x : 1) * (mode < 0 ? std::sin(-mode * phi) : std::cos(mode * phi)) *
        v;
    if (paraxial) return {v.x * point.x, v.x * point.y, v.z};
    return cylindrical ? turnedAboutZ(v, phi) : v;
}

FieldMap linearOf(const FieldMap& potential) {
    const MapAxis &r = potential.axes[0], &phi = potential.axes[1], &z = potential.axes[2];
    Grid grid{3, potential.grid->nodes};
    for (int k = 0; k < z.nodes; ++k) {
        for (int j = 0; j < phi.nodes; ++j) {
            const double angle = phi.first + j * phi.step;
            for (int i = 0; i < r.nodes; ++i)
                grid.values.push_back(turnedAboutZ(
                    potential.at(turnedAboutZ({r.first + i * r.step, 0, z.first + k * z.step}, angle)), -angle));
        }
    }
    return {.cylindrical = true,
            .axes = potential.axes,
            .grid = std::make_shared<Grid>(std::move(grid)),
            .periods = potential.periods};
}

FieldMap cubicOf(FieldMap map) {
    const auto isMissing = [](const Vec3d& node) { return std::isnan(node.x); };
    if (std::ranges::any_of(map.grid->values, isMissing)) {
        Grid coverage = *map.grid;
        for (Vec3d& node : coverage.values) node = isMissing(node) ? node : Vec3d{1, 1, 1};
        map.coverage = std::make_shared<Grid>(std::move(coverage));
    }
    map.grid = std::make_shared<Grid>(splineThrough(*map.grid, Edges::MayBeHard));
    return map;
}

void dropIdleParts(std::vector<FieldMap>& maps) {
    if (std::ranges::none_of(maps, [](const FieldMap& map) { return map.imaginary || map.mode != 0; })) return;
    const FieldMap first = maps.front();
    std::erase_if(maps, [](const FieldMap& map) {
        return std::ranges::none_of(map.grid->values, [](const Vec3d& value) { return length(value) > 0; });
    });
    if (maps.empty()) maps = {first};
}

Vec3d turnedAboutZ(const Vec3d& v, double angle) {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle), v.z};
}

}  // namespace larmor
