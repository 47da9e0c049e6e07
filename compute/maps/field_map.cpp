#include "maps/field_map.h"

#include <cmath>

#include "kernel/math/constants.h"

namespace larmor {

Vec3d FieldMap::at(const Vec3d& point) const {
    const double phi = std::atan2(point.y, point.x);
    const double period = 2 * constants::pi / periods;
    const std::array coordinates{point.x, point.y, point.z, std::hypot(point.x, point.y),
                                 phi - period * std::floor(phi / period)};
    std::array<double, 3> cells{};
    for (std::size_t i = 0; i < axes.size(); ++i)
        cells[i] = (coordinates[std::size_t(axes[i].along)] - axes[i].first) / axes[i].step;
    const Vec3d v = GridLookup{grid}.at({cells[0], cells[1], cells[2]});
    if (paraxial) return {v.x * point.x, v.x * point.y, v.z};
    return cylindrical ? turnedAboutZ(v, phi) : v;
}

Vec3d turnedAboutZ(const Vec3d& v, double angle) {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle), v.z};
}

}  // namespace larmor
