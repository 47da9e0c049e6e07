#pragma once

#include "kernel/math/vec3.h"

namespace larmor {

/// A GPU's kernel for a scene with no mesh and no load leaves their code out, and so compiles sooner.
#ifdef LARMOR_WITHOUT_MESHES
[[maybe_unused]] constexpr bool meshesAreCompiled = false;
#else
[[maybe_unused]] constexpr bool meshesAreCompiled = true;
#endif

using Vec3f = Vec3<float>;

template <class Real>
LARMOR_INLINE Vec3<Real> lowerOf(const Vec3<Real>& a, const Vec3<Real>& b) {
    return {smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

template <class Real>
LARMOR_INLINE Vec3<Real> higherOf(const Vec3<Real>& a, const Vec3<Real>& b) {
    return {larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

/// The numbers of three vertices.
struct Triangle {
    int a, b, c;

    bool operator==(const Triangle&) const = default;
};

struct MeshBox {
    Vec3f low, high;

    /// A coordinate that is not a number becomes the lowest, so that it can be made an index.
    LARMOR_INLINE Vec3f nearestTo(const Vec3f& point) const { return lowerOf(higherOf(point, low), high); }
};

/// Triangles, with a bounding volume hierarchy (BVH) and a grid of distances. Lengths are in a unit of the mesh's own,
/// in which no vertex is farther than 1 from the origin, so that float32 neither overflows nor underflows.
///
/// The hierarchy is a complete binary tree. Box 1 holds all, box n holds boxes 2n and 2n + 1, and the leaves share
/// `order` evenly. So it has no links, and a search needs no stack.
struct Mesh {
    const Vec3f* vertices;
    const Triangle* triangles;
    const int* order;  ///< the triangles' numbers, leaf by leaf
    const MeshBox* boxes;
    int count;  ///< of triangles
    int depth;  ///< of the leaves

    MeshBox bounds;
    const float* room;  ///< for each cubic cell over the bounds, with x fastest: a safe distance from its middle
    Vec3<int> cells;
    float cellSize;

    /// Calls `visit(triangle)` in every leaf whose `rankOf(box)` is below `limit`, the lower branches first. A visit
    /// may lower the limit.
    template <class Rank, class Visit>
    LARMOR_INLINE void search(const Rank& rankOf, const float& limit, const Visit& visit) const {
        const unsigned firstLeaf = 1U << depth;
        unsigned node = 1;
        unsigned pending = 0;  // a bit for each level above, set where the sibling is still to be searched
        for (;;) {
            if (node >= firstLeaf) {
                const Count leaf = node - firstLeaf;
                LARMOR_NO_UNROLL
                for (int i = int(leaf * count >> depth); i < int((leaf + 1) * count >> depth); ++i) visit(order[i]);
            } else {
                node *= 2;
                const float first = rankOf(boxes[node]), second = rankOf(boxes[node + 1]);
                node += unsigned(second < first);
                pending = 2 * pending + unsigned(larger(first, second) < limit);
                if (smaller(first, second) < limit) continue;
            }
            do {
                if (pending == 0) return;
                for (; pending % 2 == 0; pending /= 2) node /= 2;
                pending ^= 1;
                node ^= 1;
            } while (!(rankOf(boxes[node]) < limit));
        }
    }
};

}  // namespace larmor
