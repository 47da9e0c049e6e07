#pragma once

#include "kernel/motion/particle.h"
#include "kernel/motion/pushers.h"
#include "kernel/walls/wall_hits.h"

namespace larmor {

/// Between two kicks a particle moves straight, with its velocity at the whole step that lies between them. `from`
/// and `to` count in steps from that whole step: −½ and ½, or 0 where a launch or a life starts or ends.
template <class Real>
struct Leg {
    Real from, to;
};

struct AnyShapes {
    LARMOR_INLINE static WallShape among(WallShape shape) { return shape; }
};

/// Moves particles through walls. A kernel's `Shapes` returns only those of its scene, so that no other is compiled.
template <class Real, class Shapes = AnyShapes>
struct WalledDrift {
    const Wall<Real>* walls;
    int wallCount;
    Real drift;  ///< dt, over the unit of length
    Real inverseC2;
    Pusher pusher;

    static constexpr int tooManyBounces = -2;

    /// Takes one leg. Returns the wall that absorbed the particle, and `leg.from` is then when; or −1; or
    /// `tooManyBounces`. Calls `fieldAt(position, when)` for the ScaledField, and `met(wall, state, when)` at each hit.
    template <class FieldAt, class Met>
    LARMOR_INLINE int take(Particle<Real>& p, Leg<Real>& leg, const FieldAt& fieldAt, const Met& met) const {
        constexpr int batch = 256;  // of bounces, which must take at least this part of a step
        Real batchFrom = leg.from;
        for (int bounce = 1;; ++bounce) {
            const Vec3<Real> move = ((leg.to - leg.from) * drift) * velocity(p.u, inverseC2);
            Contact<Real> first{1};
            int solid = -1;
            LARMOR_NO_UNROLL
            for (int i = 0; i < wallCount; ++i) {
                Wall<Real> wall = walls[i];
                if (wall.action >= WallAction::Detect) continue;
                wall.shape = Shapes::among(wall.shape);
                const Contact<Real> contact = contactWith(wall, p.x, move);
                if (contact.share > first.share || (contact.share == first.share && solid >= 0)) continue;
                first = contact;
                solid = i;
            }
            const Vec3<Real> path = first.share * move;
            const Real span = first.share * (leg.to - leg.from);
            LARMOR_NO_UNROLL
            for (int i = 0; i < wallCount; ++i) {
                const Real share =
                    Shapes::among(WallShape::Plane) == WallShape::Plane && walls[i].action == WallAction::Detect
                        ? planeContact(walls[i], p.x, path).share
                        : 2;
                if (share > 1) continue;
                const Vec3<Real> place = p.x + share * path;
                const Real when = leg.from + share * span;
                met(i, Particle<Real>{place, kicked(p.u, fieldAt(place, when), when)}, when);
            }
            p.x = p.x + path;
            if (solid < 0) return -1;
            leg.from += span;
            if (respond(solid, first.normal, p, leg.from, fieldAt(p.x, leg.from), met)) return solid;
            if (bounce % batch != 0) continue;
            if (!((leg.from - batchFrom) * batch >= 1)) {
                // One that grazes a curved wall, or is wedged, would bounce without end. It waits for its next kick.
                return leg.from > batchFrom && fabs(dot(first.normal, p.u)) > Real(0.01) * length(p.u) &&
                               length(path) > 64 * roundOff<Real> * length(p.x)
                           ? tooManyBounces
                           : -1;
            }
            batchFrom = leg.from;
        }
    }

    /// `u` after `steps` steps, a fraction, in the field. This makes a hit's velocity as accurate as the orbit.
    LARMOR_INLINE Vec3<Real> kicked(const Vec3<Real>& u, const ScaledField<Real>& field, Real steps) const {
        const Vec3<Real> next = kickWith<true>(pusher, u, {steps * field.e, steps * field.b}, inverseC2);
        return isFinite(Particle<Real>{{}, next}) ? next : u;  // a field may be singular on the wall itself
    }

    /// Returns whether the particle is absorbed.
    template <class Met>
    LARMOR_INLINE bool respond(int index, const Vec3<Real>& normal, Particle<Real>& p, Real when,
                               const ScaledField<Real>& field, const Met& met) const {
        const Wall<Real>& wall = walls[index];
        const Vec3<Real> arriving = kicked(p.u, field, when);
        met(index, Particle<Real>{p.x, arriving}, when);
        if (wall.action == WallAction::Absorb) {
            p.u = arriving;
        } else if (wall.action == WallAction::Periodic) {
            p.x = wrapped(wall, p.x, normal);
        } else {
            // Rounding leaves a normal a little too long or too short, and often the same way.
            const Vec3d exact = convert<double>(normal);
            const auto mirrored = [&](const Vec3<Real>& u) {
                return convert<Real>(convert<double>(u) -
                                     (2 * dot(convert<double>(u), exact) / dot(exact, exact)) * exact);
            };
            const Vec3<Real> leaving = kicked(mirrored(arriving), field, -when);
            p.u = dot(leaving, normal) * dot(p.u, normal) < 0 ? leaving : mirrored(p.u);
        }
        return wall.action == WallAction::Absorb;
    }
};

}  // namespace larmor
