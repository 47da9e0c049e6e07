#pragma once

#include "kernel/walls/mesh.h"

// Where a straight move first meets a mesh, in the mesh's own unit.
//
// An exact test of each move would still leak, since the point that the next move starts from is rounded. So a triangle
// has a *skin*, a few roundings thick, on both sides and half as far past its edges. A move meets the triangle where
// it is in the skin and heading for the plane. Neighbours overlap, so nothing passes between them however products are
// fused; only the first contact counts, so nothing is met twice; and a particle that bounces is still on its own side.
namespace larmor {

struct MeshCrossing {
    double share = 2;  ///< of the move; more than 1 if it meets nothing
    Vec3d normal{};
};

/// In float64 for any precision of the particle, as the normal of a sliver needs it.
LARMOR_INLINE MeshCrossing crossingOf(const Mesh& mesh, int triangle, const Vec3d& start, const Vec3d& move,
                                      double skin) {
    const Triangle own = mesh.triangles[triangle];
    Vec3d a = convert<double>(mesh.vertices[own.a]), b = convert<double>(mesh.vertices[own.b]),
          c = convert<double>(mesh.vertices[own.c]);
    const Vec3d across = cross(b - a, c - a);
    if (own.b == own.c || dot(across, across) == 0) return {};
    const Vec3d normal = unit(across);
    const double height = dot(start - a, normal), climb = dot(move, normal);
    if (!(height * climb < 0) || fabs(height) - skin > fabs(climb)) return {};
    double enters = larger((fabs(height) - skin) / fabs(climb), 0.0), leaves = smaller(-height / climb, 1.0);
    LARMOR_NO_UNROLL
    for (int edge = 0; edge < 3; ++edge) {
        const Vec3d inward = cross(normal, b - a);
        const double depth = dot(start - a, inward) + skin / 2 * length(inward), rate = dot(move, inward);
        if (rate == 0 && depth < 0) return {};
        if (rate > 0) enters = larger(enters, -depth / rate);
        if (rate < 0) leaves = smaller(leaves, -depth / rate);
        const Vec3d last = a;
        a = b;
        b = c;
        c = last;
    }
    return enters <= leaves ? MeshCrossing{enters, normal} : MeshCrossing{};
}

template <class Double>
LARMOR_OUT_OF_LINE MeshCrossing firstCrossing(const Mesh& mesh, const Vec3<Double> start, const Vec3<Double> move,
                                              Double skin) {
    // The boxes are tested in float32, and so are widened by its rounding.
    const auto margin = float(2 * skin + 2e-6 * (1 + length(start)));
    const Vec3f wider{margin, margin, margin};
    const Vec3f forLow = convert<float>(start) + wider, forHigh = convert<float>(start) - wider;
    const auto slownessOf = [](Double along) { return fabs(along) < 1e-30 ? 1e30F : 1 / float(along); };
    const Vec3f slowness{slownessOf(move.x), slownessOf(move.y), slownessOf(move.z)};
    const auto sharesTo = [&](const Vec3f& gap) {
        return Vec3f{gap.x * slowness.x, gap.y * slowness.y, gap.z * slowness.z};
    };
    MeshCrossing first;
    float limit = 1.00001F;
    mesh.search(
        [&](const MeshBox& box) {
            const Vec3f toLow = sharesTo(box.low - forLow), toHigh = sharesTo(box.high - forHigh);
            const Vec3f in = lowerOf(toLow, toHigh), out = higherOf(toLow, toHigh);
            const float enters = larger(larger(in.x, in.y), larger(in.z, 0.0F));
            return enters <= smaller(smaller(out.x, out.y), out.z) ? enters : 2.0F;
        },
        limit,
        [&](int triangle) {
            const MeshCrossing crossing = crossingOf(mesh, triangle, start, move, skin);
            if (!(crossing.share < first.share)) return;
            first = crossing;
            limit = 1.00001F * float(first.share);
        });
    return first;
}

}  // namespace larmor
