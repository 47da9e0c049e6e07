#pragma once

#include "kernel/walls/mesh_crossing.h"
#include "kernel/walls/walls.h"

// Where a straight move first meets a wall. The whole move is tested, so no step can leap over a thin wall.
namespace larmor {

template <class Real>
struct Contact {
    Real share = 2;       ///< of the move; more than 1 if it meets nothing
    Vec3<Real> normal{};  ///< of length 1, either way; zero for a particle that is on the wrong side already
};

template <class Real>
constexpr Real roundOff = Real(sizeof(Real) == sizeof(float) ? 1.2e-7 : 2.3e-16);

/// The part of a line that lies inside a convex solid, narrowed by one surface after another.
template <class Real>
struct Chord {
    Contact<Real> in{-Real(1e30)};
    Contact<Real> out{Real(1e30)};
    bool misses = false;

    /// To between two planes, `half` to either side of the origin.
    LARMOR_INLINE void clipToSlab(const Vec3<Real>& q, const Vec3<Real>& move, const Vec3<Real>& axis, Real half) {
        const Real at = dot(q, axis);
        const Real speed = dot(move, axis);
        if (speed == 0) {
            misses |= fabs(at) >= half;
            return;
        }
        const Real ahead = speed > 0 ? half : -half;
        narrow({(-ahead - at) / speed, axis}, {(ahead - at) / speed, axis});
    }

    /// To within `radius` of the origin.
    LARMOR_INLINE void clipToBall(const Vec3<Real>& q, const Vec3<Real>& move, Real radius) {
        const Real move2 = dot(move, move);
        // From the closest approach, which does not cancel as the discriminant does for a small ball far away.
        const Real closest = move2 > 0 ? -dot(q, move) / move2 : 0;
        const Real nearest = length(q + closest * move);
        misses |= nearest >= radius;
        if (move2 == 0) return;
        const Real reach = sqrt(larger(Real(0), (radius - nearest) * (radius + nearest)) / move2);
        narrow({closest - reach, unit(q + (closest - reach) * move)},
               {closest + reach, unit(q + (closest + reach) * move)});
    }

    LARMOR_INLINE void narrow(const Contact<Real>& entry, const Contact<Real>& exit) {
        if (entry.share > in.share) in = entry;
        if (exit.share < out.share) out = exit;
    }
};

/// Where a move enters a solid that it would leave at `out`. A particle that has just bounced off is on the surface
/// too, but has the solid behind it.
template <class Real>
LARMOR_INLINE Contact<Real> wayIn(const Contact<Real>& in, const Contact<Real>& out) {
    return in.share < out.share && in.share + out.share > 0 ? Contact<Real>{larger(in.share, Real(0)), in.normal}
                                                            : Contact<Real>{};
}

/// Of a box, a sphere or a cylinder, or of a tube, which is a cylinder less its bore.
template <class Real>
LARMOR_INLINE Contact<Real> convexContact(const Wall<Real>& wall, const Vec3<Real>& start, const Vec3<Real>& move) {
    const Vec3<Real> q = start - wall.center;
    Chord<Real> chord;
    if (wall.shape == WallShape::Box) {
        chord.clipToSlab(q, move, {1, 0, 0}, wall.half.x);
        chord.clipToSlab(q, move, {0, 1, 0}, wall.half.y);
        chord.clipToSlab(q, move, {0, 0, 1}, wall.half.z);
    } else if (wall.shape == WallShape::Sphere) {
        chord.clipToBall(q, move, wall.radius);
    } else {
        chord.clipToSlab(q, move, wall.axis, wall.extent);
        chord.clipToBall(across(q, wall.axis), across(move, wall.axis), wall.radius);
    }
    if (wall.side < 0) return {larger(chord.out.share, Real(0)), chord.out.normal};
    if (chord.misses) return {};
    if (wall.shape == WallShape::Tube) {
        Chord<Real> bore;
        bore.clipToBall(across(q, wall.axis), across(move, wall.axis), wall.bore);
        if (!bore.misses) {
            const Contact<Real> before = wayIn(chord.in, bore.in.share < chord.out.share ? bore.in : chord.out);
            return before.share <= 1 ? before : wayIn(bore.out.share > chord.in.share ? bore.out : chord.in, chord.out);
        }
    }
    return wayIn(chord.in, chord.out);
}

/// Of a torus or a revolved profile, at the point of it nearest to `point`.
template <class Real>
LARMOR_INLINE Vec3<Real> ringNormal(const Wall<Real>& wall, const Vec3<Real>& point) {
    const Vec3<Real> q = point - wall.center;
    const Vec3<Real> outward = unit(across(q, wall.axis));
    if (wall.shape == WallShape::Torus) return unit(q - wall.radius * outward);
    const Vec3<Real> offset = wall.profile->offsetFrom(dot(q, outward) / wall.extent, dot(q, wall.axis) / wall.extent);
    return unit(offset.x * outward + offset.y * wall.axis);
}

/// Strides as far as the clearance allows until it is through, then bisects.
template <class Real>
LARMOR_INLINE Contact<Real> ringContact(const Wall<Real>& wall, const Vec3<Real>& start, const Vec3<Real>& move) {
    const auto roomAt = [&](Real share) { return clearance(wall.shape, wall, start + share * move); };
    const Real distance = length(move);
    const bool torus = wall.shape == WallShape::Torus;
    const Real finest = wall.extent / (torus ? 8 : 1000);
    const Real shortest = larger(Real(1) / 4096, smaller(Real(1) / 16, finest / distance));
    Real room = roomAt(0);
    const Real surface = smaller(room, Real(0));
    Real before = 0;
    Real after = 0;
    while (room >= surface) {
        if (after >= 1 || distance == 0) return {};
        before = after;
        after = smaller(Real(1), before + larger(room / distance, shortest));
        room = roomAt(after);
    }
    while (after - before > 2 * roundOff<Real>) {
        const Real middle = (before + after) / 2;
        (roomAt(middle) < surface ? after : before) = middle;
    }
    // On a profile itself, the way to its nearest point is all rounding.
    const Real back = torus ? 0 : 300 * sqrt(roundOff<Real>) * finest / distance;
    return {before, ringNormal(wall, start + (before - back) * move)};
}

/// A plane is a sheet, met from either side. A move that starts on it does not cross it, and one that ends on it does.
template <class Real>
LARMOR_INLINE Contact<Real> planeContact(const Wall<Real>& wall, const Vec3<Real>& start, const Vec3<Real>& move) {
    const auto heightAt = [&](Real share) { return signedDistance(WallShape::Plane, wall, start + share * move); };
    const Real first = signedDistance(WallShape::Plane, wall, start);
    const Real sign = first < 0 ? -1 : 1;
    if (first == 0 || sign * heightAt(1) > 0 || sign * wall.side > 0) return {};
    Real share = first / (first - heightAt(1));
    if (wall.radius > 0) {
        const Real out = length(start + share * move - wall.center);
        if (out > wall.radius || out < wall.bore) return {};
    }
    // Rounding must not leave a particle that bounces on the far side.
    for (Real back = roundOff<Real>; wall.action == WallAction::Reflect && sign * heightAt(share) <= 0; back *= 4)
        share = larger(Real(0), share - back);
    return {share, wall.axis};
}

/// A mesh is met from either side. A move that starts exactly on it does not cross it.
template <class Real>
LARMOR_INLINE Contact<Real> meshContact(const Wall<Real>& wall, const Vec3<Real>& start, const Vec3<Real>& move) {
    // In float64, the test itself rounds as much as the particle does.
    constexpr Real roundings = sizeof(Real) == sizeof(float) ? 8 : 64;
    const Real skin = roundings * roundOff<Real> * (length(start) + length(wall.center) + wall.radius);
    const double perUnit = 1 / double(wall.extent);
    const MeshCrossing crossing =
        firstCrossing(*wall.mesh, perUnit * (convert<double>(start) - convert<double>(wall.center)),
                      perUnit * convert<double>(move), perUnit * skin);
    return {Real(crossing.share), convert<Real>(crossing.normal)};
}

/// Whether a point is on the wrong side of a solid's surface, by more than rounding.
template <class Real>
LARMOR_INLINE bool isBeyond(const Wall<Real>& wall, const Vec3<Real>& point) {
    const Real size = length(point) + length(wall.center) + wall.radius;
    return clearance(wall.shape, wall, point) < -32 * roundOff<Real> * size;
}

/// On the wrong side, a wall that absorbs does so at once, and one that reflects lets the particle be.
template <class Real>
LARMOR_INLINE Contact<Real> contactWith(const Wall<Real>& wall, const Vec3<Real>& start, const Vec3<Real>& move) {
    if (wall.shape == WallShape::Plane) return planeContact(wall, start, move);
    if constexpr (meshesAreCompiled) {
        if (wall.shape == WallShape::Mesh) return meshContact(wall, start, move);
    }
    if (isBeyond(wall, start)) return wall.action == WallAction::Reflect ? Contact<Real>{} : Contact<Real>{0};
    const bool ring = wall.shape == WallShape::Torus || wall.shape == WallShape::Revolved;
    return ring ? ringContact(wall, start, move) : convexContact(wall, start, move);
}

/// Where a particle that meets a periodic box at `point` comes in again.
template <class Real>
LARMOR_INLINE Vec3<Real> wrapped(const Wall<Real>& box, const Vec3<Real>& point, const Vec3<Real>& normal) {
    const Vec3<Real> q = point - box.center;
    if (dot(normal, normal) > 0) {
        const Real edge = 2 * dot(box.half, normal);
        return point - (dot(q, normal) > 0 ? edge : -edge) * normal;
    }
    const auto inside = [](Real at, Real half) { return Real(remainder(at, 2 * half)); };
    return box.center + Vec3<Real>{inside(q.x, box.half.x), inside(q.y, box.half.y), inside(q.z, box.half.z)};
}

}  // namespace larmor
