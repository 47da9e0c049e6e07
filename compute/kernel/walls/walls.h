#pragma once

#include "kernel/walls/mesh_distance.h"
#include "kernel/walls/profile.h"

namespace larmor {

enum class WallShape : unsigned char { Box, Sphere, Cylinder, Torus, Plane, Revolved, Mesh, Tube };
enum class WallAction : unsigned char { Absorb, Reflect, Periodic, Detect, Ignore };

constexpr int wallLimit = 64;

template <class Real>
struct Wall {
    WallShape shape;
    WallAction action;
    /// 1 if particles belong outside, −1 if inside. Of a plane: the sign along its axis of the crossings that it acts
    /// on, or 0 for both. A mesh has no inside, so 1.
    Real side;
    Vec3<Real> center;
    Vec3<Real> axis;         ///< of length 1
    Vec3<Real> half;         ///< half of a box's edges
    Real radius;             ///< a torus's is its major radius; a plane with none has no edge
    Real extent;             ///< half a cylinder's length, a torus's minor radius, a profile's metre or a mesh's unit
    const Profile* profile;  ///< of a revolved wall
    bool meetsCentres;       ///< it takes a guiding centre as it is; any other wall waits for the particle itself
    const Mesh* mesh;        ///< whose origin is at the centre; a Model or a Solid keeps it alive
    Real bore;               ///< the inner radius of a tube, or of a plane with a hole

    bool operator==(const Wall&) const = default;
};

namespace model {
/// In the scene's units.
using Wall = larmor::Wall<double>;
}  // namespace model

/// A shape that is known when the code is compiled.
template <WallShape Shape>
struct ShapeTag {};

/// The same wall in another precision, with its lengths multiplied by `scale`.
template <class Real>
LARMOR_INLINE Wall<Real> scaled(const Wall<double>& wall, double scale) {
    return {wall.shape,
            wall.action,
            Real(wall.side),
            convert<Real>(scale * wall.center),
            convert<Real>(wall.axis),
            convert<Real>(scale * wall.half),
            Real(scale * wall.radius),
            Real(scale * wall.extent),
            wall.profile,
            wall.meetsCentres,
            wall.mesh,
            Real(scale * wall.bore)};
}

/// The part of `v` across a unit vector.
template <class Real>
LARMOR_INLINE Vec3<Real> across(const Vec3<Real>& v, const Vec3<Real>& axis) {
    return v - dot(v, axis) * axis;
}

/// The clearance where there is no wall. Its square is still a float.
[[maybe_unused]] constexpr float openSpace = 1e18F;

/// Negative inside a solid or behind a plane. In size, never more than the distance to the surface.
template <class Real>
LARMOR_INLINE Real signedDistance(WallShape shape, const Wall<Real>& wall, const Vec3<Real>& point,
                                  Real enough = openSpace) {
    const Vec3<Real> q = point - wall.center;
    if constexpr (meshesAreCompiled) {
        if (shape == WallShape::Mesh) {
            const Real perUnit = reciprocal(wall.extent);
            return wall.extent * safeDistance(*wall.mesh, perUnit * q, perUnit * enough);
        }
    }
    if (shape == WallShape::Box)
        return larger(larger(fabs(q.x) - wall.half.x, fabs(q.y) - wall.half.y), fabs(q.z) - wall.half.z);
    if (shape == WallShape::Sphere) return length(q) - wall.radius;
    const Real along = dot(q, wall.axis);
    if (shape == WallShape::Plane) return along;
    if (shape == WallShape::Revolved) {
        const Real perMetre = reciprocal(wall.extent);
        return wall.extent * wall.profile->signedDistance(perMetre * length(across(q, wall.axis)), perMetre * along);
    }
    const Real out = length(across(q, wall.axis)) - wall.radius;
    if (shape == WallShape::Cylinder) return larger(out, fabs(along) - wall.extent);
    if (shape == WallShape::Tube) return larger(larger(out, wall.bore - wall.radius - out), fabs(along) - wall.extent);
    return sqrt(out * out + along * along) - wall.extent;
}

/// How far a particle can surely go without meeting the wall. Negative on the wrong side of it. The shape is an
/// argument of its own so that a kernel can fix it. A mesh does not search for a better bound than `enough`.
template <class Real>
LARMOR_INLINE Real clearance(WallShape shape, const Wall<Real>& wall, const Vec3<Real>& point,
                             Real enough = openSpace) {
    const Real distance = signedDistance(shape, wall, point, enough);
    return shape == WallShape::Plane ? fabs(distance) : wall.side * distance;
}

/// False too if the move is not finite.
template <class Real>
LARMOR_INLINE bool isClear(Real room, const Vec3<Real>& move) {
    constexpr Real margin = Real(0.9);  // for rounding
    return margin * room * fabs(room) > dot(move, move);
}

}  // namespace larmor
