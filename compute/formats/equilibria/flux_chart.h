#pragma once

#include "formats/equilibria/vmec.h"
#include "maps/field_map.h"

namespace larmor {

/// Takes flux coordinates to space, so that a source can draw them and need not hunt for a thin shell.
struct FluxChart {
    MapAxis rho, theta, phi;  ///< √s, a turn of θ, and a period of φ
    /// Cubic. A node holds r, z and the Jacobian, which is the volume for a unit of each of s, θ and φ.
    std::shared_ptr<const Grid> grid;
    double peakJacobian;  ///< no less than the spline anywhere
};

FluxChart chartOf(const Vmec& file);

}  // namespace larmor
