#pragma once

#include "kernel/centres/handover.h"

namespace larmor {

/// One guiding centre's way through a pass of a launch. A back end drives it, and evaluates the programs for it:
///
///     begin; while (goesOn) { arrive, if it needsField; plan; aim and take each stage; judge; [observe;] commit }; end
///
/// It keeps its own time, as in own_steps.h. Where it cannot go on, it is left to a pass of full orbits.
template <class Real, bool Electric>
class Centre {
public:
    using Field = CentreField<Real, Electric>;
    using State = CentreState<Real>;

    static constexpr int stages = CentreStep<Real, Electric>::stages;

    enum class Verdict { Accepted, Rejected, Left };

    /// Returns false if the particle takes no part.
    template <class World>
    LARMOR_INLINE bool begin(const World& world, Count id) {
        const PushArguments<Real>& push = world.push;
        id_ = id;
        began_ = time_ = push.ownTimeOf(id);
        if (!push.admit(id, time_)) return false;
        const bool due = time_ < push.own.end;
        if (!due || (push.arrays.centreStep[id] <= 0 && !tryToBecomeCentre(world, id, time_))) {
            leaveToOrbits(push, id, push.arrays.pace[id], time_);
            return false;
        }
        proposed_ = smaller(push.arrays.centreStep[id], push.centres.longest);
        step_.start.x = world.load(id).x;
        need_ = Need::Momentum;
        tries_ = taken_ = nears_ = 0;
        owed_ = 0;
        return true;
    }

    LARMOR_INLINE bool goesOn(const PushArguments<Real>& push) const {
        return needsField() || (time_ < push.own.end && (!hasDoneItsShare(push, time_) || owed_ > 0));
    }

    LARMOR_INLINE bool needsField() const { return need_ != Need::Nothing; }
    LARMOR_INLINE Count id() const { return id_; }
    LARMOR_INLINE int stepsTaken() const { return taken_; }
    LARMOR_INLINE const Vec3<Real>& place() const { return step_.start.x; }

    /// For the field at its place.
    LARMOR_INLINE Passage<Real> moment() const { return {.delay = Real(time_)}; }

    /// For the glance. With `collides`, it has the speeds against a background at rest.
    template <class World>
    LARMOR_INLINE Passage<Real> passage(const World& world, bool collides) const {
        const State& now = step_.start;
        const auto own = float(now.speed2);
        Vec3<float> squares{own, own, own};
        if (Electric && collides) {
            const Vec3<Real> carried = reciprocal(step_.inverseGamma) * flow_;
            const Vec3<Real> u = momentumAt(b_, now.along, 2 * step_.moment * frequency_, collisionPhase()) + carried;
            squares = {own, float(dot(u, u)), own + float(dot(carried, carried))};
        }
        const auto speed = [&](float square) { return Real(sqrt(square) / float(world.push.constants.drift)); };
        return {{speed(squares.x), speed(squares.y), speed(squares.z)}, Real(time_), Real(proposed_)};
    }

    template <class World>
    LARMOR_INLINE void arrive(const World& world, const Field& field) {
        State& start = step_.start;
        if (need_ == Need::Momentum) {
            const Vec3<Real> u = world.load(id_).u, across = cross(u, field.b);
            start = {start.x, dot(u, field.b), dot(u, u)};
            step_.moment = dot(across, across) * field.period / 2;
        } else {
            step_.moment = larger(start.speed2 - start.along * start.along, Real(0)) * field.period / 2;
        }
        need_ = Need::Nothing;
        momentum_ = field.momentumOf(start);
        step_.inverseGamma = inverseSqrt(1 + start.speed2 * world.inverseC2());
        step_.rates[0] = field.rateOf(start.along, step_.moment, step_.inverseGamma);
        settle(field, field.unevenness(start.speed2, world.inverseC2()));
    }

    /// Chooses the step. Returns false if the centre has become a full orbit.
    template <class World>
    LARMOR_INLINE bool plan(const World& world, const Glance<Real>& glance) {
        const PushArguments<Real>& push = world.push;
        const float gyration = float(frequency_ * step_.inverseGamma), most = push.centres.unevenness;
        const float wanted = smaller(proposed_, reciprocal(float(glance.reach)));
        // A step that must be so short is no saving, and something is amiss: a full orbit knows what to do.
        constexpr float leastAngle = 0.02F;
        const bool stuck = !(wanted > smaller(leastAngle / gyration, 1e-3F));
        if (!push.centres.allowed || !(unevenness_ <= most * most) || stuck ||
            float(glance.detail) > finestDetail * gyration)
            return leave(world);
        const double left = push.own.horizon - time_;
        end_ = left <= 1.001 * wanted ? push.own.horizon : time_ + wanted;
        step_.span = Real(end_ - time_);
        step_.turnWithCentre(world.turns);
        // With no step behind it, the first may change the flux by as much as any does.
        if (taken_ == 0) lastFlux_ = float(glance.flux) - 0.05F;
        flux_ = float(glance.flux);
        ++tries_;
        return true;
    }

    /// Where and when the field is wanted.
    struct Probe {
        Vec3<Real> place;
        Real time;
    };

    LARMOR_INLINE Probe aim(int stage) {
        const Real share = step_.aim(stage);
        return {step_.trial.x, Real(time_) + share * step_.span};
    }

    LARMOR_INLINE void take(const Field& field, Real inverseC2) { step_.take(field, inverseC2); }

    /// For a back end that aims and takes the stages of many centres at once.
    LARMOR_INLINE CentreStep<Real, Electric>& step() { return step_; }

    /// `field` is the last stage's. `collide(u, time, dice)` lets the processes act; without `collides` there are none.
    template <class World, class Collide>
    LARMOR_INLINE Verdict judge(const World& world, Field field, bool collides, const Collide& collide) {
        const PushArguments<Real>& push = world.push;
        const Real grain2 = 4 * roundOff<Real> * roundOff<Real> * dot(step_.trial.x, step_.trial.x);
        const Real allowed2 = Real(push.centres.error * push.centres.error) * step_.length2() + grain2;
        const Real error2 = step_.error2();
        const auto unevenness = float(field.unevenness(step_.trial.speed2, world.inverseC2()));
        const float excess = error2 == 0 ? 0 : float(error2 / allowed2);
        const float growth = growthAfter(excess);
        if (!(excess <= 1)) return reject(excess > 1 ? larger(growth, 0.2F) : 0.25F, collides);
        if (unevenness > 2 * push.centres.unevenness * push.centres.unevenness) return reject(0.5F, collides);

        if (!Electric && world.keepsMomentum) step_.keepMomentum(field, momentum_, 256 * allowed2);
        step_.keepEnergy(field, 256 * allowed2);
        State to = step_.trial, rate = step_.rates[stages - 1];
        Real moment = step_.moment;
        // By the trapezoid rule, the rates at the start serve for half of this step and half of the last.
        const bool isLast = end_ >= push.own.end || hasDoneItsShare(push, end_);
        const Real owing = isLast ? 0 : step_.span / 2;
        if (collides) scatter(world, field, to, moment, owed_ + step_.span - owing, collide);
        const Real inverseGamma =
            Electric || collides ? inverseSqrt(1 + to.speed2 * world.inverseC2()) : step_.inverseGamma;
        path_ = {step_.start, to, State{}.plus(step_.span, step_.rates[0]), State{}.plus(step_.span, rate)};
        path_.angle = step_.spin * step_.span;
        if constexpr (World::Walls::present) {
            path_.fromRadius = reachOf(2 * step_.moment * frequency_, speed2Of(step_.start, step_.rates[0]), period_);
            path_.toRadius = reachOf(2 * moment * field.frequency, speed2Of(to, rate), field.period);
            path_.flux = flux_;
            path_.fluxAhead = flux_ + 2 * fabs(flux_ - lastFlux_);
            nearWall_ = !staysClear(world.walls, path_);
            nears_ += int(nearWall_);
            if (const Real clear = nearWall_ ? shareClearOf(world.walls, path_) : 1; clear < 1)
                return clear > 0 ? reject(float(clear), collides) : (leave(world), Verdict::Left);
        }
        const float next = growth * float(step_.span);
        // An output has cut this step short, and says nothing about the next.
        proposed_ =
            smaller(end_ == push.own.horizon && growth >= 1 ? larger(next, proposed_) : next, push.centres.longest);
        lastB_ = b_;
        lastFlux_ = flux_;
        owed_ = collides ? owing : 0;
        step_.start = to;
        step_.moment = moment;
        step_.inverseGamma = inverseGamma;
        step_.rates[0] = collides ? field.rateOf(to.along, moment, inverseGamma) : rate;
        settle(field, unevenness);
        ++taken_;
        return Verdict::Accepted;
    }

    /// Of the accepted step.
    LARMOR_INLINE Whereabouts whereabouts() const { return {id_, -1, {true, end_, end_ - time_}}; }

    /// Within that step, with u in the scene's unit.
    template <class World>
    LARMOR_INLINE Particle<Real> at(const World& world, Real share) const {
        const State state = path_.at(share);
        const Vec3<Real> b = lastB_ + share * (b_ - lastB_);
        return world.reported({state.x, momentumAt(inverseSqrt(dot(b, b)) * b, state.along,
                                                   state.speed2 - state.along * state.along, phase(0))});
    }

    /// Takes that step, past the walls that meet centres. Returns false if one has absorbed it.
    template <class World>
    LARMOR_INLINE bool commit(const World& world) {
        if constexpr (World::Walls::present) {
            if (nearWall_ && world.meetsCentres) {
                const CentreContact<Real> contact = meetWalls(world, whereabouts(), path_, phase(0));
                if (contact.share <= 1) {
                    time_ += contact.share * (end_ - time_);
                    const State state = path_.at(contact.share);
                    step_.start = {contact.point, state.along, state.speed2};
                    need_ = Need::Field;
                    return contact.normal != Vec3<Real>{};
                }
            }
        }
        time_ = end_;
        return true;
    }

    LARMOR_INLINE double time() const { return time_; }

    /// Stores a centre that is alive.
    template <class World>
    LARMOR_INLINE void end(const World& world) const {
        const PushArguments<Real>& push = world.push;
        store(world);
        push.arrays.centreStep[id_] = proposed_;
        // In quarters of an octave, for the list that puts alike centres into one warp.
        const int level = int(bitsOf(float(time_ - began_) / float(larger(tries_, 1))) >> 21) - 4 * 127;
        // Those that often pass near a wall go together, or each would hold up a warp of its own.
        push.park(id_, {.step = smaller(larger(level, -31), 31) + (64 * nears_ > tries_ ? -32 : 32)}, time_);
        if (time_ < push.own.end) addToCounter(push.counters->unfinished, 1);
    }

private:
    using Step = CentreStep<Real, Electric>;

    enum class Need : unsigned char { Nothing, Field, Momentum };

    /// A pass spans a time, so that centres with short steps keep up with the rest, and do not end a launch alone.
    LARMOR_INLINE bool hasDoneItsShare(const PushArguments<Real>& push, double time) const {
        const int usual = push.own.work;
        return tries_ >= 3 * usual || (4 * tries_ >= usual && time - began_ >= usual);
    }

    LARMOR_INLINE static Real speed2Of(const State& state, const State& rate) {
        return Electric ? state.speed2 + dot(rate.x, rate.x) : state.speed2;
    }

    LARMOR_INLINE void settle(const Field& field, Real unevenness) {
        b_ = field.b;
        if constexpr (Electric) flow_ = field.electric.flow;
        frequency_ = field.frequency;
        period_ = field.period;
        unevenness_ = float(unevenness);
    }

    /// A gyrophase, in turns, that has nothing to do with any other of this particle or its neighbours.
    LARMOR_INLINE float phase(unsigned use) const {
        constexpr unsigned long long golden = 0x9E3779B97F4A7C15;
        unsigned long long bits = (bitsOf(double(step_.start.x.x + step_.start.x.z)) + use) * golden + id_;
        bits = (bits ^ bits >> 32) * golden;
        return float(unsigned(((bits ^ bits >> 32) * golden) >> 40)) * 0x1p-24F;
    }

    /// A new one at each step, even for a centre that stands still.
    LARMOR_INLINE float collisionPhase() const { return phase(Electric ? 3 + unsigned(bitsOf(time_) >> 24) : 1); }

    /// A collision moves the first rate's point a little, which no shorter step would mend.
    LARMOR_INLINE Verdict reject(float factor, bool collides) {
        proposed_ = factor * float(step_.span);
        if (collides) need_ = Need::Field;
        return Verdict::Rejected;
    }

    /// The particle stays where it is, so its centre moves. That is classical transport and, since the backgrounds do
    /// not share the E×B drift, Pedersen's current.
    template <class World, class Collide>
    LARMOR_INLINE void scatter(const World& world, Field& field, State& state, Real& moment, Real time,
                               const Collide& collide) const {
        const PushArguments<Real>& push = world.push;
        const auto carried = [&](const Vec3<Real>& own) {
            return reciprocal(inverseGamma(own, world.inverseC2())) * field.electric.flow;
        };
        const Vec3<Real> before = momentumAt(field.b, state.along, 2 * moment * field.frequency, collisionPhase());
        Vec3<Real> u = world.reported({{}, Electric ? before + carried(before) : before}).u;
        collide(u, time * Real(push.dt), push.dice().of(id_, time_));
        u = push.constants.drift * u;
        if constexpr (Electric) u = u - carried(u - carried(before));
        const Vec3<Real> shift = field.period * cross(u - before, field.b), across = cross(u, field.b);
        field.frequency += dot(shift, field.slope);
        state = {state.x + shift, dot(u, field.b), dot(u, u)};
        moment = dot(across, across) / (2 * field.frequency);
    }

    LARMOR_INLINE Particle<Real> particle() const {
        const State& now = step_.start;
        const Vec3<Real> u = momentumAt(b_, now.along, 2 * step_.moment * frequency_, phase(2));
        // Exactly, or in float32 the energy would wander from frame to frame.
        const Vec3d exact = convert<double>(u);
        return {now.x, dot(u, u) > 0 ? convert<Real>(sqrt(now.speed2 / dot(exact, exact)) * exact) : u};
    }

    /// With no step taken, it stays as it is stored: there may be no field to give it a direction.
    template <class World>
    LARMOR_INLINE void store(const World& world) const {
        if (taken_ == 0) return;
        const Particle<Real> p = particle();
        const Vec3d u = (1 / double(world.push.constants.drift)) * convert<double>(p.u);
        world.push.arrays.store(id_, world.push.scaledUp({p.x, convert<Real>(u)}));
    }

    template <class World>
    LARMOR_INLINE bool leave(const World& world) const {
        store(world);
        becomeOrbit(world, id_, world.load(id_), time_);
        return false;
    }

    Step step_;
    CentrePath<Real> path_;
    Vec3<Real> b_, lastB_;
    Vec3<Real> flow_;  ///< the E×B drift
    Real frequency_, period_;
    Real momentum_;  ///< the canonical one, as it was where the field last had to be found
    Real owed_;      ///< the time for which the processes have yet to act
    double time_, end_, began_;
    Count id_;
    float proposed_, unevenness_, flux_, lastFlux_;
    int tries_, taken_, nears_;
    Need need_;
    bool nearWall_;
};

}  // namespace larmor
