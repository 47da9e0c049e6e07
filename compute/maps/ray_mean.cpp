#include "maps/ray_mean.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace larmor {

RayMean rayMeanOf(const FieldMap& linear, std::optional<Vec3d> center) {
    std::array<double, 4> place{};  // along x, y, z and r
    if (center) place = {center->x, center->y, center->z, center->x};
    std::array<double, 3> from{};          // in cells
    std::array<double, 3> reach{1, 1, 1};  // 0 along φ, which a ray from the z axis keeps
    for (std::size_t i = 0; const MapAxis& axis : linear.axes) {
        if (axis.along == Coordinate::Phi) {
            reach[i++] = 0;
            continue;
        }
        double& own = place.at(std::size_t(axis.along));
        if (!center && axis.along != Coordinate::R && (axis.first > 0 || axis.last() < 0))
            own = (axis.first + axis.last()) / 2;
        from[i++] = (own - axis.first) / axis.step;
    }
    const FieldMap smooth = cubicOf(linear);
    const GridLookup field{smooth.grid, true}, coverage{smooth.coverage, true};
    Grid mean = *linear.grid;
    tbb::parallel_for(std::size_t(0), mean.values.size(), [&](std::size_t node) {
        if (std::isnan(mean.values[node].x)) return;
        const std::size_t row = node / mean.nodes[0], plane = row / mean.nodes[1];
        const Vec3d end{double(node % mean.nodes[0]), double(row % mean.nodes[1]), double(plane)};
        const Vec3d ray{reach[0] * (end.x - from[0]), reach[1] * (end.y - from[1]), reach[2] * (end.z - from[2])};
        const Vec3d start = end - ray;
        // Two-point Gauss on stretches of two cells or less.
        constexpr double mostStretches = 256, offset = 0.21132486540518712;
        const int stretches = int(std::clamp(std::ceil(length(ray) / 2), 2.0, mostStretches));
        Vec3d sum{};
        for (int i = 0; i < stretches; ++i) {
            for (const double within : {offset, 1 - offset}) {
                const double share = (i + within) / stretches;
                Vec3d point = start + share * ray;
                point = {std::max(point.x, 0.0), std::max(point.y, 0.0),
                         point.z};  // a map round the axis goes on inward as it ends
                Vec3d value = (smooth.coverage ? coverage.at(point).x : 1) * field.at(point);
                if (linear.paraxial) value.x *= share;  // it is multiplied by r
                sum = sum + share * value;
            }
        }
        mean.values[node] = (0.5 / stretches) * sum;
    });
    FieldMap map = linear;
    map.grid = std::make_shared<Grid>(std::move(mean));
    return {cubicOf(map), linear.cylindrical ? Vec3d{place[3], 0, place[2]} : Vec3d{place[0], place[1], place[2]}};
}

}  // namespace larmor
