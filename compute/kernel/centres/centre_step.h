#pragma once

#include "kernel/centres/centre_field.h"
#include "kernel/centres/turn.h"

namespace larmor {

/// The way through one step: a cubic that has the right states and rates at both ends.
template <class Real>
struct CentrePath {
    CentreState<Real> from, to;
    CentreState<Real> leaving, arriving;  ///< the rates, times the step
    float fromRadius, toRadius;           ///< that the gyration reaches
    float flux, fluxAhead;                ///< as the Glance has it at the start, and the most that it may come to
    Real angle;                           ///< by which the step's frame turns. The cubic is in that frame

    LARMOR_INLINE CentreState<Real> at(Real share) const {
        if (angle == 0 || share >= 1) return cubicAt(share);
        const Turn<Real> whole = Turn<Real>::by(angle);
        CentrePath own = *this;
        own.to.x = whole.undone(to.x);
        own.leaving.x = lessSpin(leaving.x, from.x, angle);
        own.arriving.x = whole.undone(lessSpin(arriving.x, to.x, angle));
        CentreState<Real> state = own.cubicAt(share);
        state.x = Turn<Real>::by(share * angle).of(state.x);
        return state;
    }

    LARMOR_INLINE CentreState<Real> cubicAt(Real share) const {
        const Real rest = 1 - share;
        return (share < 1 ? from.plus(share * share * (1 + 2 * rest), to.plus(-1, from)) : to)
            .plus(share * rest * rest, leaving)
            .plus(-share * share * rest, arriving);
    }

    /// Times the step.
    LARMOR_INLINE Vec3<Real> velocityHalfway() const {
        return Real(1.5) * (to.x - from.x) - Real(0.25) * (leaving.x + arriving.x);
    }
};

/// By how much to multiply a step whose error is the root of `excess` times that allowed. The error, over the length,
/// goes as the fourth power of the step. It is erratic in a map, so a step aims at a third of it and is slow to grow:
/// that takes a fifth fewer tries for the same accuracy.
LARMOR_INLINE float growthAfter(float excess) {
    const float full = 0.75F * inverseSqrt(sqrt(sqrt(excess)));
    return full < 1 ? full : smaller(larger(sqrt(sqrt(full)), full / 2), 3.0F);
}

/// One step of the Runge–Kutta pair of Tsitouras (2011): of fifth order, with a fourth-order estimate of its
/// error. Its last stage lies at its end, and so serves as the next step's first.
///
/// In a tokamak, most of a step's error would come from the plain circle round the axis. So the stages may be summed in
/// a frame that turns about z with the centre (Lawson 1967). That is exact in any field.
template <class Real, bool Electric>
struct CentreStep {
    static constexpr int stages = 7;

    CentreState<Real> start, trial;
    CentreState<Real> rates[stages];  ///< the last holds the latest, until the next stage is aimed at
    Real moment;
    Real span;
    Real inverseGamma;  ///< at the start
    Real spin;          ///< the frame's rate of turning. The first and the last of the `rates` are not in that frame
    Turn<Real> turn;    ///< of the frame, at the latest stage

    /// Call when the first rate and the span are set.
    LARMOR_INLINE void turnWithCentre(bool turns) {
        spin = 0;
        if (!turns) return;
        const Vec3<float> x = convert<float>(start.x), v = convert<float>(rates[0].x);
        const float most = Turn<Real>::widest / float(span), own = (x.x * v.y - x.y * v.x) / (x.x * x.x + x.y * x.y);
        if (fabs(own) < 2 * most) spin = smaller(larger(own, -most), most);
    }

    /// Sets `trial`, where the field is wanted for a stage from 1 to 6, and returns its share of the step. Each case
    /// has fixed indices, so that a GPU can keep the rates in registers without a copy of the field's code for each
    /// stage.
    LARMOR_INLINE Real aim(int stage) { return aim(stage, spin != 0); }

    /// `turns` may be true with no spin, so `Real` may be a SIMD vector of centres.
    LARMOR_INLINE Real aim(int stage, bool turns) {
        switch (stage) {
            case 1: return aimAt<1>(Real(0.161), turns);
            case 2: return aimAt<2>(Real(0.327), turns);
            case 3: return aimAt<3>(Real(0.9), turns);
            case 4: return aimAt<4>(Real(0.9800255409045097), turns);
            case 5: return aimAt<5>(1, turns);
            default: return aimAt<6>(1, turns);
        }
    }

    /// Takes the field at `trial`.
    LARMOR_INLINE void take(const CentreField<Real, Electric>& field, Real inverseC2) {
        rates[stages - 1] =
            field.rateOf(trial.along, moment, Electric ? inverseSqrt(1 + trial.speed2 * inverseC2) : inverseGamma);
    }

    /// The square of the step's length. A change in u counts as the distance that it would make in a step.
    LARMOR_INLINE Real length2() const {
        const CentreState<Real>&first = rates[0], &last = rates[stages - 1];
        return span * span * (sizeOf(first) + sizeOf(last)) / 2;
    }

    /// The square of its error, measured in the same way.
    LARMOR_INLINE Real error2() const { return span * span * sizeOf(weighted<stages, stages - 1>(spin != 0)); }

    /// Errors in energy would add up over millions of steps. So the end moves to the nearest state whose energy is what
    /// the work done makes it, but no farther than an error could be. Where no work is done, later steps make up the
    /// rest.
    LARMOR_INLINE void keepEnergy(CentreField<Real, Electric>& field, Real farthest2) {
        // A move in space is made dearer than in the error's measure, since it would add up to a false drift.
        const Real excess = energyExcess(field), lever = span * span * inverseGamma * inverseGamma * moment / 8;
        const Real slope2 = dot(field.slope, field.slope);
        const Real stiffness = lever * moment * slope2 + trial.along * trial.along;
        const Real distance2 = excess * excess * span * span, most2 = farthest2 * stiffness;
        const bool isNear = distance2 < most2;
        if (!isNear && Electric) trial.speed2 += 2 * excess;
        if (!isNear && (Electric || !(most2 > 0))) return;
        const Real pull = (isNear ? 1 : Real(sqrt(float(most2 / distance2)))) * excess / stiffness;
        trial.x = trial.x - (pull * lever) * field.slope;
        trial.along -= pull * trial.along;
        field.frequency -= pull * lever * slope2;
    }

    /// In a tokamak, errors in the canonical momentum would add up to a drift across the flux surfaces. So, before
    /// keepEnergy, the end moves at constant energy until the two moves together leave it at `wanted`.
    LARMOR_INLINE void keepMomentum(CentreField<Real, Electric>& field, Real wanted, Real farthest2) {
        const Real weight = span * span * inverseGamma * inverseGamma / 8;  // of a move in space, as in keepEnergy
        const auto product = [&](const CentreState<Real>& first, const CentreState<Real>& second) {
            return weight * dot(first.x, second.x) + first.along * second.along;
        };
        // The gradients of the two invariants.
        const Vec3<Real> round{-trial.x.y, trial.x.x, 0};
        const CentreState<Real> energy{moment * field.slope, trial.along};
        const CentreState<Real> momentum{cross(round, field.frequency * field.b + trial.along * field.curl),
                                         dot(round, field.b)};
        const Real shared = product(energy, momentum) / product(energy, energy);
        const CentreState<Real> way = momentum.plus(-shared, energy);
        const Real excess = field.momentumOf(trial) - wanted - shared * energyExcess(field),
                   stiffness = product(way, way);
        // They are parallel where an orbit stands still in the (r, z) plane.
        if (!(excess * excess * span * span < farthest2 * stiffness)) return;
        const Real pull = excess / stiffness;
        trial.x = trial.x - (pull * weight) * way.x;
        trial.along -= pull * way.along;
        field.frequency -= pull * weight * dot(way.x, field.slope);
    }

private:
    LARMOR_INLINE Real energyExcess(const CentreField<Real, Electric>& field) const {
        return (trial.along * trial.along - trial.speed2) / 2 + moment * field.frequency;
    }

    template <int Stage>
    LARMOR_INLINE Real aimAt(Real share, bool turns) {
        if constexpr (Stage > 1) rates[Stage - 1] = inFrame<stages - 1>(turns);
        trial = start.plus(span, weighted<Stage, Stage - 1>(turns));
        if (turns) {
            if constexpr (Stage < stages - 1) turn = Turn<Real>::by(share * span * spin);
            trial.x = turn.of(trial.x);
        }
        if constexpr (!Electric) trial.speed2 = start.speed2;
        return share;
    }

    template <int Stage>
    LARMOR_INLINE CentreState<Real> inFrame(bool turns) const {
        CentreState<Real> rate = rates[Stage];
        if constexpr (Stage == 0) {
            if (turns) rate.x = lessSpin(rate.x, start.x, spin);
        } else if constexpr (Stage == stages - 1) {
            if (turns) rate.x = turn.undone(lessSpin(rate.x, trial.x, spin));
        }
        return rate;
    }

    /// The last row gives the error.
    LARMOR_INLINE static constexpr double weightOf(int row, int stage) {
        constexpr double weights[stages][stages]{
            {0.161},
            {-0.008480655492356989, 0.335480655492357},
            {2.8971530571054935, -6.359448489975075, 4.3622954328695815},
            {5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525},
            {5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401, -0.028269050394068383},
            {0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081, 2.324710524099774},
            {-0.00178001105222577714, -0.0008164344596567469, 0.007880878010261995, -0.1447110071732629,
             0.5823571654525552, -0.45808210592918697, 0.015151515151515152}};
        return weights[row - 1][stage];
    }

    template <int Row, int Last>
    LARMOR_INLINE CentreState<Real> weighted(bool turns) const {
        constexpr Real weight = Real(weightOf(Row, Last));
        if constexpr (Last == 0) {
            return {weight * inFrame<0>(turns).x, weight * rates[0].along, weight * rates[0].speed2};
        } else {
            return weighted<Row, Last - 1>(turns).plus(weight, inFrame<Last>(turns));
        }
    }

    LARMOR_INLINE Real sizeOf(const CentreState<Real>& rate) const {
        return dot(rate.x, rate.x) + (span * inverseGamma * rate.along) * (span * inverseGamma * rate.along);
    }
};

}  // namespace larmor
