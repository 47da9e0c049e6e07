#pragma once

#include "kernel/centres/centre_step.h"
#include "kernel/walls/wall_hits.h"

// A centre's step is long and curved, so it is walked in strides that the clearance allows.
namespace larmor {

/// Any other wall makes a full orbit of a centre that comes near it.
template <class Real>
LARMOR_INLINE bool meetsCentres(const Wall<Real>& wall) {
    return wall.action == WallAction::Detect || wall.action == WallAction::Periodic ||
           (wall.meetsCentres && wall.action == WallAction::Absorb);
}

// In gyroradii. A step stays beyond the first, and is cut within the second; one that starts within the third is not
// taken; and a full orbit returns beyond the last.
constexpr float wallReach = 1.03F, wallCut = 1.06F, wallHandover = 1.1F, wallReturn = 1.25F;

/// A stellarator's centres run close along its edge, where the search of a mesh is slow. Their flux tells sooner how
/// near they are. The mesh lies within this of a flux of 1, and the flux that they see may be too high by the second.
constexpr float edgeFluxMargin = 0.015F, roughFluxExcess = 0.02F;

template <class Real>
LARMOR_INLINE bool isStellaratorEdge(WallShape shape, const Wall<Real>& wall) {
    return shape == WallShape::Mesh && meetsCentres(wall);
}

template <class Real>
LARMOR_INLINE Real roomAround(WallShape shape, const Wall<Real>& wall, const Vec3<Real>& point,
                              Real enough = openSpace) {
    if (wall.action == WallAction::Ignore) return openSpace;
    const Real room = clearance(shape, wall, point, enough);
    if (shape == WallShape::Plane && wall.radius > 0) return larger(room, length(point - wall.center) - wall.radius);
    return wall.action == WallAction::Reflect ? fabs(room) : room;
}

/// The most that the distance to a wall changes over the whole path, at its fastest rate. Motion round the axis of a
/// ring, which in a tokamak is nearly all of it, changes nothing.
template <class Real>
LARMOR_INLINE float approachTo(WallShape shape, const Wall<Real>& wall, const CentrePath<Real>& path) {
    const auto speed2At = [&](const Vec3<Real>& point, const Vec3<Real>& velocity) {
        const Vec3<float> v = convert<float>(velocity);
        if (shape != WallShape::Revolved && shape != WallShape::Torus) return dot(v, v);
        const Vec3<float> round = cross(convert<float>(wall.axis), convert<float>(point - wall.center));
        return dot(v, v) - 0.9999F * dot(v, round) * dot(v, round) / (dot(round, round) + 1e-30F);
    };
    const Vec3<Real> halfway = Real(0.5) * (path.from.x + path.to.x) + Real(0.125) * (path.leaving.x - path.arriving.x);
    return 1.2F * sqrt(larger(larger(speed2At(path.from.x, path.leaving.x), speed2At(path.to.x, path.arriving.x)),
                              speed2At(halfway, path.velocityHalfway())));
}

/// Whether the gyration surely stays clear of every wall.
template <class Real, class Walls>
LARMOR_INLINE bool staysClear(const Walls& walls, const CentrePath<Real>& path) {
    bool clear = true;
    walls.forEach([&]<WallShape Shape>(ShapeTag<Shape> /*tag*/, const Wall<Real>& wall) {
        if (isStellaratorEdge(Shape, wall)) {
            clear &= path.fluxAhead < 1 - edgeFluxMargin;
            return;
        }
        const float reach = meetsCentres(wall) ? 0 : wallHandover * larger(path.fromRadius, path.toRadius);
        const Real needed = reach + approachTo(Shape, wall, path);
        clear &= roomAround(Shape, wall, path.from.x, needed) > needed;
    });
    return clear;
}

/// Calls `visit` with each wall, in one copy of its code.
template <class Walls, class Visit>
LARMOR_INLINE void inTurn(const Walls& walls, const Visit& visit) {
    LARMOR_NO_UNROLL
    for (int i = 0; i < walls.count; ++i) {
        auto wall = walls.each[i];
        wall.shape = Walls::among(wall.shape);
        visit(i, wall);
    }
}

/// The share of the path before the gyration comes within reach of a wall; 0 if it starts there.
template <class Real, class Walls>
LARMOR_OUT_OF_LINE Real shareClearOf(const Walls& walls, const CentrePath<Real> path) {
    constexpr int mostStrides = 64;
    Real clear = 1;
    inTurn(walls, [&](int /*index*/, const Wall<Real>& wall) {
        if (meetsCentres(wall)) return;
        const Real approach = approachTo(wall.shape, wall, path) + 2 * fabs(path.toRadius - path.fromRadius);
        const Real grain = 16 * roundOff<Real> * length(path.from.x);
        Real share = 0, lastShare = 0, lastSpare = 0;
        LARMOR_NO_UNROLL
        for (int i = 0; i < mostStrides; ++i) {
            const Real radius = larger(grain, path.fromRadius + share * (path.toRadius - path.fromRadius));
            const Real room = roomAround(wall.shape, wall, path.at(share).x, approach + wallHandover * radius);
            const Real reach = wallReach * radius, spare = room - (wallCut + wallHandover) / 2 * radius;
            if (i == 0 && room <= wallHandover * radius) break;
            if (room < wallCut * radius) {
                share = lastShare + (share - lastShare) * larger(lastSpare / (lastSpare - spare), Real(0.01));
                break;
            }
            if (room - reach >= (1 - share) * approach) return;
            lastShare = share;
            lastSpare = spare;
            // The clear ball round this point holds the tube of the gyration as far as this.
            share = smaller(share + Real(sqrt(float((room - reach) * (room + reach)))) / approach, Real(1));
        }
        clear = smaller(clear, smaller(share, Real(0.999)));
    });
    return clear;
}

template <class Real>
struct CentreContact {
    Real share = 2;  ///< more than 1 if it meets nothing
    Real past = 2;   ///< a share just beyond it
    Vec3<Real> point{}, normal{};
};

/// Where the centre itself first meets a wall, from some share of the path on.
template <class Real>
LARMOR_INLINE CentreContact<Real> contactAlong(const Wall<Real>& wall, const CentrePath<Real>& path, Real share) {
    const bool isEdge = isStellaratorEdge(wall.shape, wall);
    if (isEdge && path.flux > 1 + edgeFluxMargin + roughFluxExcess) return {0, 1, path.from.x};
    const Real approach = approachTo(wall.shape, wall, path);
    Real chord = Real(1) / (isEdge ? 4 : 16);  // the shortest; it shrinks round a contact
    for (Vec3<Real> point = path.at(share).x; share < 1;) {
        const Real stride = isEdge ? 0 : roomAround(wall.shape, wall, point, approach) / approach;
        const Real next = smaller(share + larger(stride, chord), Real(1));
        const Vec3<Real> ahead = path.at(next).x;
        const Contact<Real> contact = stride > chord ? Contact<Real>{} : contactWith(wall, point, ahead - point);
        if (contact.share > 1) {
            share = next;
            point = ahead;
        } else if (chord > Real(1) / 200) {
            chord /= 8;
        } else {
            return {share + contact.share * (next - share), next, point + contact.share * (ahead - point),
                    contact.normal};
        }
    }
    return {};
}

}  // namespace larmor
