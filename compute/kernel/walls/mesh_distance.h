#pragma once

#include "kernel/walls/mesh.h"

// How far a point is from a mesh, in the mesh's own unit. Float32 serves, since a bound is all that is needed.
namespace larmor {

/// From the origin to the edge that starts at `from`.
LARMOR_INLINE float squaredDistanceToEdge(const Vec3f& from, const Vec3f& edge) {
    const Vec3f nearest = from + smaller(larger(-dot(from, edge) / dot(edge, edge), 0.0F), 1.0F) * edge;
    return dot(nearest, nearest);
}

/// Infinite, in effect, for a triangle with two corners alike: it is only an edge of its neighbours.
LARMOR_INLINE float squaredDistanceToTriangle(const Mesh& mesh, int triangle, const Vec3f& point) {
    const Triangle own = mesh.triangles[triangle];
    if (own.a == own.b || own.b == own.c || own.c == own.a) return 1e37F;
    const Vec3f first = mesh.vertices[own.a], second = mesh.vertices[own.b], third = mesh.vertices[own.c];
    const Vec3f a = first - point, b = second - point, c = third - point;
    const Vec3f ab = second - first, bc = third - second, ca = first - third, normal = cross(ab, bc);
    const float normal2 = dot(normal, normal);
    if (normal2 > 0 && dot(cross(a, ab), normal) > 0 && dot(cross(b, bc), normal) > 0 &&
        dot(cross(c, ca), normal) > 0) {
        // The least of the corners' heights is a bound even where rounding has tilted a sliver's normal.
        const float overA = dot(a, normal), overB = dot(b, normal), overC = dot(c, normal);
        const float height =
            larger(larger(smaller(smaller(overA, overB), overC), -larger(larger(overA, overB), overC)), 0.0F);
        return height / normal2 * height;
    }
    return smaller(smaller(squaredDistanceToEdge(a, ab), squaredDistanceToEdge(b, bc)), squaredDistanceToEdge(c, ca));
}

struct NearestTriangle {
    int triangle;
    float distance;  ///< none is nearer than this
};

/// With a `share` below 1 the search is shorter, and the distance is at least that share of the true one. Nothing
/// beyond `within` is looked at.
template <class Real>
LARMOR_OUT_OF_LINE NearestTriangle nearestTriangle(const Mesh& mesh, const Vec3<Real> point, Real share,
                                                   float within = 1e18F) {
    int nearest = 0;
    float least = within * within, limit = share * share * least;
    mesh.search(
        [&](const MeshBox& box) {
            const Vec3<Real> gap = box.nearestTo(point) - point;
            return dot(gap, gap);
        },
        limit,
        [&](int triangle) {
            const float squared = squaredDistanceToTriangle(mesh, triangle, point);
            if (!(squared < least)) return;
            nearest = triangle;
            least = squared;
            limit = share * share * least;
        });
    return {nearest, sqrt(limit)};
}

/// Of the true distance, for a clearance.
[[maybe_unused]] constexpr float searchedShare = 0.9F;

/// Never more than the distance. It is one lookup, unless that gives less than `enough` within two or three cells of
/// the mesh. So it is either enough, or at worst about half the distance.
template <class Real>
LARMOR_INLINE Real safeDistance(const Mesh& mesh, const Vec3<Real>& exact, Real enough) {
    const Vec3f point = convert<float>(exact), within = mesh.bounds.nearestTo(point);
    const Vec3f place = reciprocal(mesh.cellSize) * (within - mesh.bounds.low), outside = point - within;
    const Vec3<int> cell = lowerOf(convert<int>(place), mesh.cells - Vec3<int>{1, 1, 1});
    const float offCentre = mesh.cellSize * length(place - convert<float>(cell) - Vec3f{0.5F, 0.5F, 0.5F});
    const float inside = larger(mesh.room[(cell.z * mesh.cells.y + cell.y) * mesh.cells.x + cell.x] - offCentre, 0.0F);
    // The bounds are convex and hold the mesh, so the two parts of the way add at least as at a right angle.
    float distance = sqrt(inside * inside + dot(outside, outside));
    if (distance < 3 * offCentre && distance < float(enough))
        distance = larger(distance,
                          nearestTriangle(mesh, point, searchedShare, smaller(1.5F * float(enough), 1e18F)).distance);
    constexpr float rounding = 2e-6F;
    return Real(larger((1 - rounding) * distance - rounding, 0.0F));
}

}  // namespace larmor
