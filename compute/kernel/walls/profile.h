#pragma once

#include "kernel/math/vec3.h"

namespace larmor {

/// A closed polygon in (r, z), in metres, which a wall turns about its axis.
struct Profile {
    static constexpr int cornerLimit = 4096;
    static constexpr int cells = 128;

    struct Point {
        float r, z;

        bool operator==(const Point&) const = default;
    };

    int corners;
    Point corner[cornerLimit];
    Point low, high;  ///< of the box round it
    /// For each cell of that box, the signed distance that is least in size; 0 where an edge may pass through.
    float room[cells][cells];

    /// From the nearest point of the polygon to (r, z) in x and y; and in z, −1 inside and 1 outside.
    template <class Real>
    LARMOR_INLINE Vec3<Real> offsetFrom(Real r, Real z) const {
        Vec3<Real> best{0, 0, 1};
        Real least = Real(1e30);
        Point from = corner[corners - 1];
        LARMOR_NO_UNROLL
        for (int i = 0; i < corners; from = corner[i++]) {
            const Real dr = Real(corner[i].r) - from.r, dz = Real(corner[i].z) - from.z;
            const Real pr = r - from.r, pz = z - from.z;
            if ((from.z > z) != (corner[i].z > z) && (pr * dz < pz * dr) == (dz > 0)) best.z = -best.z;
            const Real share = smaller(larger((pr * dr + pz * dz) / (dr * dr + dz * dz), Real(0)), Real(1));
            const Real x = pr - share * dr, y = pz - share * dz;
            if (x * x + y * y >= least) continue;
            least = x * x + y * y;
            best = {x, y, best.z};
        }
        return best;
    }

    template <class Real>
    LARMOR_INLINE Real exactDistance(Real r, Real z) const {
        const Vec3<Real> offset = offsetFrom(r, z);
        return offset.z * sqrt(offset.x * offset.x + offset.y * offset.y);
    }

    /// Negative inside. In size, never more than the distance to the polygon.
    template <class Real>
    LARMOR_INLINE Real signedDistance(Real r, Real z) const {
        const Real beyond = larger(larger(low.r - r, r - high.r), larger(low.z - z, z - high.z));
        // `larger` may pass over a coordinate that is not a number, which must not become an index.
        if (!(beyond < 0 && r > low.r && z > low.z)) return larger(beyond, Real(0));
        const int column = smaller(int((r - low.r) / (high.r - low.r) * cells), cells - 1);
        const int row = smaller(int((z - low.z) / (high.z - low.z) * cells), cells - 1);
        return room[row][column] != 0 ? room[row][column] : exactDistance(r, z);
    }
};

}  // namespace larmor
