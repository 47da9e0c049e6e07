#pragma once

#include "backend/backend.h"

namespace larmor {

/// Automatic exposure, in marks a cell.
struct Exposure {
    double knee = 1;    ///< brightness is linear below this, and logarithmic above
    double white = 1;   ///< full brightness
    double relief = 0;  ///< from 0 to 1, as the counts grow too large for noise: how much is made of their differences

    static Exposure from(const DensityHistogram& histogram);

    /// Moves `share` of the way to `goal`, on a logarithmic scale.
    void approach(const Exposure& goal, double share);
};

/// The share of the way that exposure moves in a time.
double adaptationIn(double seconds);

double occupiedCells(const DensityHistogram& histogram);

}  // namespace larmor
