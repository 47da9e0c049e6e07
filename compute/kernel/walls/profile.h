#pragma once

#include "kernel/math/vec3.h"

namespace larmor {

/// A closed polygon in (r, z), in metres, which a wall turns about its axis. Edge i ends at corner i.
///
/// The box round it is cut into cells. Each has a bound on the distance, which is tight along a smooth stretch. A cell
/// near the polygon also lists the few edges that can be nearest, so the cost of a look does not grow with the corners.
struct Profile {
    static constexpr int cornerLimit = 4096;
    static constexpr int listedLimit = 1 << 16;
    static constexpr int cells = 128;

    struct Point {
        float r, z;

        bool operator==(const Point&) const = default;
    };

    /// Some edges, among them all that lie between a point of the cell and the witness.
    struct Edges {
        Point witness;
        int first;  ///< in `listed`
        short count;
        short side;  ///< of the witness: −1 inside and 1 outside
    };

    /// The polygon is at least base + byR·r + byZ·z away. That serves where it is above the size of `least`, whose sign
    /// is then the point's side.
    struct alignas(16) Bound {
        float base, byR, byZ, least;
    };

    int corners;
    Point corner[cornerLimit];
    Point low, high;
    Bound bounds[cells][cells];
    Edges near[cells][cells];
    Edges all;
    unsigned short listed[listedLimit];

    /// From the nearest of some edges to (r, z) in x and y; and in z, −1 inside and 1 outside.
    template <class Real>
    LARMOR_INLINE Vec3<Real> offsetFrom(const Edges& edges, Real r, Real z) const {
        Vec3<Real> best{0, 0, Real(edges.side)};
        Real least = Real(1e30);
        const Real wr = edges.witness.r - r, wz = edges.witness.z - z;
        LARMOR_NO_UNROLL
        for (int i = edges.first; i < edges.first + edges.count; ++i) {
            const Point from = corner[(listed[i] > 0 ? listed[i] : corners) - 1], to = corner[listed[i]];
            const Real dr = Real(to.r) - from.r, dz = Real(to.z) - from.z;
            const Real pr = r - from.r, pz = z - from.z;
            // Products are compared, not subtracted: a fused one could put a corner on two sides for its two edges.
            const bool straddles = (pr * wz > pz * wr) != ((r - to.r) * wz > (z - to.z) * wr);
            if (straddles && (pr * dz > pz * dr) != ((pr + wr) * dz > (pz + wz) * dr)) best.z = -best.z;
            const Real share = smaller(larger((pr * dr + pz * dz) / (dr * dr + dz * dz), Real(0)), Real(1));
            const Real x = pr - share * dr, y = pz - share * dz;
            if (x * x + y * y >= least) continue;
            least = x * x + y * y;
            best = {x, y, best.z};
        }
        return best;
    }

    /// From the nearest point of the polygon.
    template <class Real>
    LARMOR_INLINE Vec3<Real> offsetFrom(Real r, Real z) const {
        return offsetFrom(holds(r, z) ? near[rowOf(z)][columnOf(r)] : all, r, z);
    }

    template <class Real>
    LARMOR_INLINE Real distanceFrom(const Edges& edges, Real r, Real z) const {
        const Vec3<Real> offset = offsetFrom(edges, r, z);
        return offset.z * sqrt(offset.x * offset.x + offset.y * offset.y);
    }

    /// Negative inside. In size, never more than the distance to the polygon.
    template <class Real>
    LARMOR_INLINE Real signedDistance(Real r, Real z) const {
        if (!holds(r, z)) return larger(larger(larger(low.r - r, r - high.r), larger(low.z - z, z - high.z)), Real(0));
        const int row = rowOf(z), column = columnOf(r);
        const Bound bound = bounds[row][column];
        const float room = bound.base + bound.byR * float(r) + bound.byZ * float(z);
        return room > fabs(bound.least) ? Real(bound.least < 0 ? -room : room) : distanceFrom(near[row][column], r, z);
    }

    /// False for a coordinate that is not a number, which must not become an index.
    template <class Real>
    LARMOR_INLINE bool holds(Real r, Real z) const {
        return r > low.r && r < high.r && z > low.z && z < high.z;
    }

    // In float32, whose division is cheap. A cell's numbers hold a little beyond it.
    LARMOR_INLINE int columnOf(float r) const {
        return smaller(int((r - low.r) / (high.r - low.r) * cells), cells - 1);
    }
    LARMOR_INLINE int rowOf(float z) const { return smaller(int((z - low.z) / (high.z - low.z) * cells), cells - 1); }
};

}  // namespace larmor
