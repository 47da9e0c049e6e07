#pragma once

#include "kernel/processes/process.h"

namespace larmor {

/// The force of Landau and Lifshitz (The Classical Theory of Fields, §76). With τ = q²/6πε₀mc³, the fields are scaled
/// so that their squares are rates, which float32 can hold.
template <class Real>
struct LandauLifshitz {
    Vec3<Real> electric;  ///< √τ qE/mc
    Vec3<Real> magnetic;  ///< √τ qB/m
    Vec3<Real> change;    ///< τγ q(dE/dt + v × dB/dt)/mc, along the orbit

    /// By the midpoint rule.
    LARMOR_INLINE void act(Vec3<Real>& u, const ProcessStep<Real>& step) const {
        const Real perC = sqrt(step.inverseC2);
        const Vec3<Real> w = perC * u;
        u = u + (step.dt / perC) * rateAt(w + (step.dt / 2) * rateAt(w));
    }

private:
    /// Of w = u/c.
    LARMOR_INLINE Vec3<Real> rateAt(const Vec3<Real>& w) const {
        const Real gamma2 = 1 + dot(w, w);
        const Vec3<Real> beta = inverseSqrt(gamma2) * w, force = addCross(electric, beta, magnetic);
        // γ²(F² − (β·E)²), in a form that does not cancel for a fast particle.
        const Vec3<Real> sideways = cross(force, w);
        const Real strength2 = dot(force, force) + dot(sideways, sideways);
        return addCross(change + dot(beta, electric) * electric - strength2 * beta, force, magnetic);
    }
};

}  // namespace larmor
