#pragma once

#include "kernel/centres/centre_walls.h"
#include "kernel/centres/transform.h"
#include "kernel/motion/launch.h"

// What seldom happens to a centre: it becomes a full orbit, returns from one, or meets a wall. All of it is out of
// line.
namespace larmor {

/// In radians, in one radian of a gyration. A finer feature of the field needs the full orbit.
constexpr float finestDetail = 0.5F;

/// All that a pass of centres reads. The programs are a centre's and its glance.
template <class Number, bool HasElectric, class Program, class GlanceProgram, class SceneWalls, class Observer>
struct CentreWorld {
    using Real = Number;
    using Walls = SceneWalls;
    using Field = CentreField<Real, HasElectric>;

    static constexpr bool electric = HasElectric;

    const PushArguments<Real>& push;
    const Program& program;
    const GlanceProgram& glance;
    const Walls& walls;
    Observer observer;
    bool meetsCentres;  ///< some wall does
    bool turns;         ///< steps are taken in a turning frame; see CentreStep
    bool keepsMomentum;

    /// In the units of this folder.
    LARMOR_INLINE Real inverseC2() const {
        return push.constants.inverseC2 / (push.constants.drift * push.constants.drift);
    }

    /// With u in the units of this folder too.
    LARMOR_INLINE Particle<Real> load(Count id) const {
        const Particle<Real> p = push.scaledDown(push.arrays.load(id));
        return {p.x, push.constants.drift * p.u};
    }

    /// Back to the scene's unit of speed.
    LARMOR_INLINE Particle<Real> reported(const Particle<Real>& p) const {
        return {p.x, reciprocal(push.constants.drift) * p.u};
    }

    LARMOR_INLINE Field fieldAt(const Vec3<Real>& x, double time) const {
        return evaluate(program, push.timeTable, x, Real(time));
    }

private:
    LARMOR_OUT_OF_LINE static Field evaluate(const Program& program, const Real* timed, const Vec3<Real> x, Real time) {
        return Field::of(program.at(x, timed, Passage<Real>{.delay = time}));
    }
};

/// How far the particle may be from its centre. The margin is for its drifts, and is all there is if it has no
/// gyration.
template <class Real>
LARMOR_INLINE float reachOf(Real across2, Real speed2, Real period) {
    return (sqrt(larger(float(across2), 0.0F)) + 0.05F * sqrt(float(speed2))) * float(period);
}

/// Leaves a full orbit to the next pass of those.
template <class Real>
LARMOR_INLINE void leaveToOrbits(const PushArguments<Real>& push, Count id, Pace pace, double time) {
    push.park(id, pace, time);
    if (time < push.own.end) addToCounter(push.counters->orbiting, 1);
}

template <class World, class Real>
LARMOR_OUT_OF_LINE void becomeOrbit(const World world, Count id, const Particle<Real> centre, double time) {
    const PushArguments<Real>& push = world.push;
    const auto fieldAt = [&](const Vec3<Real>& x) { return world.fieldAt(x, time); };
    // One that is born at a null has no gyroradius to be moved by.
    const bool gyrates = fieldAt(centre.x).unevenness(dot(centre.u, centre.u), world.inverseC2()) < Real(0.25);
    Particle<Real> p = gyrates ? particleOf<World::electric>(centre, fieldAt, world.inverseC2()) : centre;
    if constexpr (World::Walls::present) {
        // One that is born beside a wall must not appear behind it, unless a solid takes it there at once.
        inTurn(world.walls, [&](int /*index*/, const Wall<Real>& wall) {
            const Real room = fabs(roomAround(wall.shape, wall, centre.x)), shift = length(p.x - centre.x);
            const bool isSheet = wall.shape == WallShape::Plane || wall.shape == WallShape::Mesh;
            if ((wall.action == WallAction::Reflect || (wall.action == WallAction::Absorb && isSheet)) && room < shift)
                p.x = centre.x + (Real(0.99) * room / shift) * (p.x - centre.x);
        });
    }
    if (gyrates) push.arrays.store(id, push.scaledUp(world.reported(p)));
    push.arrays.centreStep[id] = CentreSteps::fullOrbit;
    if (push.centres.allowed) addToCounter(push.counters->becameOrbits, 1);
    leaveToOrbits(push, id, {}, time);
}

/// Makes a centre of a full orbit, if it is well clear of all that would turn it back.
template <class World>
LARMOR_OUT_OF_LINE bool tryToBecomeCentre(const World world, Count id, double time) {
    using Real = typename World::Real;
    const PushArguments<Real>& push = world.push;
    float& step = push.arrays.centreStep[id];
    const bool returns = step == CentreSteps::fullOrbit;
    const Real margin = returns ? Real(0.7) : 1, most = margin * push.centres.unevenness;
    step = CentreSteps::fullOrbit;
    if (!push.centres.allowed) return false;
    const auto fieldAt = [&](const Vec3<Real>& x) { return world.fieldAt(x, time); };
    const auto refuse = [&] {
        if (!returns) addToCounter(push.counters->becameOrbits, 1);
        return false;
    };
    const Particle<Real> p = world.load(id);
    // Near a null, the centre may lie far away where the field is even.
    const auto here = fieldAt(p.x);
    const Vec3<Real> own = p.u - here.electric.flow;
    if (!(here.unevenness(dot(own, own), world.inverseC2()) < 2 * most * most)) return refuse();
    const Particle<Real> centre = centreOf(p, fieldAt, world.inverseC2());
    const auto field = fieldAt(centre.x);
    const Real speed2 = dot(centre.u, centre.u), along = dot(centre.u, field.b);
    const Real speed = length(world.reported(centre).u), againstBackground = length(world.reported(p).u);
    const Passage<Real> passage{{speed, speed, World::electric ? againstBackground : speed}, Real(time)};
    const Real detail = named<Glance<Real>>(world.glance.at(centre.x, push.outlookTable, passage)).detail;
    bool can = field.unevenness(speed2, world.inverseC2()) < most * most &&
               detail * field.period <= margin * finestDetail * inverseGamma(centre.u, world.inverseC2());
    if constexpr (World::Walls::present) {
        const Real reach = reachOf(speed2 - along * along, speed2 + dot(p.u, p.u), field.period);
        inTurn(world.walls, [&](int /*index*/, const Wall<Real>& wall) {
            // No wall may lie between the particle and its centre either.
            const bool apart = wall.action != WallAction::Detect;
            can &= !apart || roomAround(wall.shape, wall, centre.x) > wallReturn * reach;
        });
    }
    if (!can) return refuse();
    if (returns) addToCounter(push.counters->becameCentres, 1);
    push.arrays.store(id, push.scaledUp(world.reported(centre)));
    step = CentreSteps::first;
    return true;
}

/// Counts the crossings of detectors, up to the first wall that absorbs or wraps the centre. Returns that contact. If
/// it has no normal, the particle has ended, and is stored.
template <class World, class Real>
LARMOR_OUT_OF_LINE CentreContact<Real> meetWalls(const World world, const Whereabouts at, const CentrePath<Real> path,
                                                 float phase) {
    const PushArguments<Real>& push = world.push;
    CentreContact<Real> first{1};
    int solid = -1;
    const auto timeOf = [&](Real share) { return at.tempo.timeOf(at.step + double(share)); };
    const auto hit = [&](int index, const CentreContact<Real>& contact) {
        const CentreState<Real> state = path.at(contact.share);
        const typename World::Field field = world.fieldAt(contact.point, timeOf(contact.share));
        const bool onMap = dot(field.b, field.b) > 0;
        const Vec3<Real> u = momentumAt(onMap ? field.b : unit(path.leaving.x), state.along,
                                        state.speed2 - state.along * state.along, phase);
        // A wall takes the energy of the E×B drift too.
        const Vec3<Real> carried = World::electric && onMap
                                       ? reciprocal(inverseGamma(u, world.inverseC2())) * field.electric.flow
                                       : Vec3<Real>{};
        const Particle<Real> p = world.reported({contact.point, u + carried});
        push.countHit(at.id, index, world.walls.each[index].action, p, timeOf(contact.share));
        world.observer.seeHit(push, at, index, p, contact.share - Real(0.5));
        return p;
    };
    LARMOR_NO_UNROLL
    for (int detectors = 0; detectors < 2; ++detectors) {
        inTurn(world.walls, [&](int index, const Wall<Real>& wall) {
            if (!meetsCentres(wall) || int(wall.action == WallAction::Detect) != detectors) return;
            for (Real from = 0; from < 1;) {
                const CentreContact<Real> contact = contactAlong(wall, path, from);
                if (contact.share > first.share) return;
                from = detectors != 0 ? contact.past : 1;
                if (detectors != 0) hit(index, contact);
                if (detectors == 0) first = contact, solid = index;
            }
        });
    }
    if (solid < 0) return {};
    const Particle<Real> p = hit(solid, first);
    if (world.walls.each[solid].action == WallAction::Periodic)
        return {first.share, first.past, wrapped(world.walls.each[solid], first.point, first.normal), {1, 0, 0}};
    push.arrays.wall[at.id] = static_cast<unsigned char>(solid);
    push.end(at.id, Status::Absorbed, p, timeOf(first.share), 0);
    return {first.share};
}

}  // namespace larmor
