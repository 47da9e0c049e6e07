#pragma once

#include <memory>
#include <vector>

#include "maps/grid.h"

namespace larmor {

enum class Coordinate { X, Y, Z, R, Phi };

struct MapAxis {
    Coordinate along;
    double first;  ///< in metres, or radians
    double step;   ///< greater than 0
    int nodes;

    double last() const { return first + step * (nodes - 1); }
};

/// E or B on a grid, in SI units. It is the same along any coordinate that has no axis.
struct FieldMap {
    bool electric = false;
    bool cylindrical = false;   ///< the components are along r, φ and z, and the axes are among those
    std::vector<MapAxis> axes;  ///< in the grid's order
    std::shared_ptr<const Grid> grid;
    int periods = 1;        ///< in a whole turn of φ
    bool paraxial = false;  ///< the only axis is z, and a node holds the radial component over r, 0, and the axial one

    /// In Cartesian components; not a number off the map.
    Vec3d at(const Vec3d& point) const;
};

Vec3d turnedAboutZ(const Vec3d& v, double angle);

}  // namespace larmor
