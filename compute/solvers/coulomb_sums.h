#pragma once

#include <span>
#include <vector>

#include "kernel/math/vec3.h"

namespace larmor {

/// Point charges, or circles about the z axis. Each has a value in every one of several solutions.
struct Charges {
    std::vector<Vec3d> places;
    std::vector<double> values;  ///< by charge, then by solution
};

constexpr int targetsInATile = 64;

/// Adds q/r, or its mean round each circle, at the targets of one tile. `potentials` has a row of `targetsInATile` for
/// each solution. Points are summed in float32, so the targets should lie close together.
void addCoulombSums(const Charges& charges, bool circles, std::span<const Vec3d> targets, std::span<double> potentials);

/// The mean of 1/r round a circle is one over the arithmetic–geometric mean of the least and the greatest r. Both
/// points lie in the plane y = 0.
LARMOR_INLINE double meanInverseDistance(double radius, double otherRadius, double apart) {
    double a = sqrt((radius + otherRadius) * (radius + otherRadius) + apart * apart);
    double b = sqrt((radius - otherRadius) * (radius - otherRadius) + apart * apart);
    // Enough for 1e-9 where the two are in a ratio of 1e6.
#pragma GCC unroll 5
    for (int i = 0; i < 5; ++i) {
        const double product = a * b;
        a = (a + b) / 2;
        b = sqrt(product);
    }
    return 2 / (a + b);
}

}  // namespace larmor
