#pragma once

#include <vector>

#include "kernel/walls/profile.h"

namespace larmor {

struct PlanePoint {
    double r, z;

    bool operator==(const PlanePoint&) const = default;
};

/// The corners of a closed polygon.
using Outline = std::vector<PlanePoint>;

/// The lowest and the highest corner of the box round an outline that has points.
std::pair<PlanePoint, PlanePoint> boxRound(const Outline& outline);

/// Null if the outline encloses nothing, or has more corners than a profile holds. Walls are plain values that are
/// copied freely, so each distinct profile is kept for as long as the program runs.
const Profile* profileOf(const Outline& outline);

}  // namespace larmor
