#pragma once

#include <array>

#include "kernel/math/vec3.h"

namespace larmor {

/// The derivatives of a vector along x, y and z, by central differences.
struct Slopes {
    std::array<Vec3d, 3> along;

    template <class Function>
    static Slopes of(const Function& vectorAt, const Vec3d& point, double h) {
        const auto slope = [&](const Vec3d& step) {
            return (0.5 / h) * (vectorAt(point + step) - vectorAt(point - step));
        };
        return {{slope({h, 0, 0}), slope({0, h, 0}), slope({0, 0, h})}};
    }

    double divergence() const { return along[0].x + along[1].y + along[2].z; }
    Vec3d curl() const { return {along[1].z - along[2].y, along[2].x - along[0].z, along[0].y - along[1].x}; }
    double size() const { return length(Vec3d{length(along[0]), length(along[1]), length(along[2])}); }
};

}  // namespace larmor
