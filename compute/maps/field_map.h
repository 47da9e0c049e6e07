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

    /// Of a cubic grid with missing nodes: a linear one that is 1 in the cells that have all their corners.
    std::shared_ptr<const Grid> coverage;

    /// The grid is cubic, over r, φ and z, and B is the curl of a potential, so that it has no divergence. A node holds
    /// that potential over r. If there is a grid `onAxis`, the potential there has been taken out first, and it holds
    /// that, along z.
    bool ofPotential = false;
    std::shared_ptr<const Grid> onAxis;

    double periodStart = 0;  ///< φ is brought into the period that begins here

    bool imaginary = false;  ///< the part of a complex F that is; the field is Re[F exp(iωt)]
    int mode = 0;            ///< it is multiplied by cos mφ or, if this is negative, by sin |m|φ
    bool ofVoltage = false;  ///< the last of a node's numbers is the electric potential, and the others are 0

    /// In Cartesian components; not a number off the map.
    Vec3d at(const Vec3d& point) const;
};

/// B along r, φ and z, where the potential is r times `a(0)`. Its slopes by r, φ and z are `a(1)` to `a(3)`. For
/// numbers, and for formulas.
template <class Number, class Parts>
std::array<Number, 3> curlOfRTimes(const Number& r, const Parts& a) {
    const auto own = a(0), byR = a(1), byPhi = a(2), byZ = a(3);
    const Number radial = r * byZ[1], turning = r * (byZ[0] - byR[2]), axial = r * byR[1];
    return {byPhi[2] - radial, turning - own[2], 2.0 * own[1] + axial - byPhi[0]};
}

/// A map of the same B at the nodes of a potential's.
FieldMap linearOf(const FieldMap& potential);

/// Smooths a map of a table.
FieldMap cubicOf(FieldMap map);

/// Where there are modes or imaginary parts, leaves out the maps that are 0 everywhere. One always stays.
void dropIdleParts(std::vector<FieldMap>& maps);

Vec3d turnedAboutZ(const Vec3d& v, double angle);

}  // namespace larmor
