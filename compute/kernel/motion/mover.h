#pragma once

#include "kernel/motion/lane.h"
#include "kernel/motion/pushers.h"

namespace larmor {

/// The kick of a full orbit. `ChangesEnergy` is false where nothing but B acts, so that γ is worked out only once.
template <class Real, bool Relativistic, bool ChangesEnergy, Pusher Scheme = Pusher::Boris>
struct Mover {
    static constexpr bool relativistic = Relativistic;
    static constexpr bool changesEnergy = ChangesEnergy;

    Real inverseC2;

    LARMOR_INLINE Real inverseGammaOf(const Vec3<Real>& u) const {
        return Relativistic ? inverseGamma(u, inverseC2) : Real(1);
    }

    /// The particle as it is at mid-step, to second order. The lane has the velocity from before the kick, and stands
    /// at the corner between two legs, which a true orbit cuts.
    LARMOR_INLINE Particle<Real> atMidStep(const Lane<Real>& lane, const ScaledField<Real>& field, Real drift) const {
        const Real half = lane.share / 2;
        const Vec3<Real> u = kickWith<Relativistic>(Scheme, lane.p.u, {half * field.e, half * field.b}, inverseC2);
        const Vec3<Real> change = inverseGammaOf(u) * u - (Relativistic ? lane.inverseGamma : Real(1)) * lane.p.u;
        return {lane.p.x + (lane.share * drift / 4) * change, u};
    }

    /// Each kick returns the 1/γ that it leaves.
    LARMOR_INLINE Real kick(Lane<Real>& lane, const ScaledField<Real>& field) const {
        if constexpr (ChangesEnergy || Scheme != Pusher::Boris) {
            lane.p.u =
                kickWith<Relativistic>(Scheme, lane.p.u, {lane.share * field.e, lane.share * field.b}, inverseC2);
            if constexpr (Relativistic) lane.inverseGamma = inverseGammaOf(lane.p.u);
        } else {
            lane.p.u = BorisRotation<Real>::about((Relativistic ? lane.share * lane.inverseGamma : lane.share) *
                                                  field.b)(lane.p.u);
        }
        return Relativistic ? lane.inverseGamma : Real(1);
    }

    /// Only for a step of dt.
    LARMOR_INLINE Real kick(Lane<Real>& lane, const UniformKick<Real>& uniform) const
        requires(!Relativistic)
    {
        lane.p.u = ChangesEnergy ? uniform.rotation(lane.p.u) + uniform.impulse : uniform.rotation(lane.p.u);
        return 1;
    }
};

}  // namespace larmor
