#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/math/vec3.h"

namespace larmor {

struct CoilPoint {
    Vec3d place;
    double current;  ///< from here to the next point; 0 at a coil's end
};

struct CoilGroup {
    int number = 0;
    std::string name;
    std::vector<std::vector<CoilPoint>> coils;
};

/// The sum of Biot and Savart's law over straight segments, in float64.
Vec3d coilField(const CoilGroup& group, const Vec3d& point);

/// Its vector potential at many points, with SIMD in float32. Within `core` of a wire, the potential is tamed.
void coilPotentials(const CoilGroup& group, std::span<const Vec3d> points, double core, std::span<Vec3d> potentials);

}  // namespace larmor
