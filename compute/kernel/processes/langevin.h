#pragma once

#include "kernel/processes/process.h"

namespace larmor {

/// Many small collisions: u diffuses alike in all directions, against a drag, and its direction diffuses besides. In
/// this form no term is singular at u = 0. processes/coulomb.cpp has the rates, and docs/physics.md the equations.
template <class Real>
struct Langevin {
    Real drag;        ///< a rate
    Real diffusion;   ///< half the rate at which the variance of each part of u grows
    Real scattering;  ///< the rate at which the mean direction decays, with no change in speed

    /// It takes both halves of a step at once, since its rates are of the u before the first.
    LARMOR_INLINE void act(Vec3<Real>& u, const ProcessStep<Real>& step) const {
        if (step.second || !(step.dt > 0)) return;
        const RandomWords words = step.dice.roll();
        // The midpoint rule keeps the temperature exact for constant rates, whatever the step. A longer one than this
        // has forgotten u already.
        const float time = smaller(float(2 * step.dt), 2 / fabs(float(drag))), slowing = float(drag) * time;
        const float damping = reciprocal(1 + larger(slowing, -1.0F) / 2);
        const Vec3<float> kick = (damping * sqrt(2 * float(diffusion) * time)) * normalsOf(words, 0);
        u = u + (convert<Real>(kick) - Real(slowing * damping) * u);
        // A turn about a random axis, whose size gives the mean direction its decay to second order.
        const float spread = smaller(float(scattering) * float(2 * step.dt), 2.0F);
        const Vec3<float> axis = sqrt(spread / 4 * (1 + 0.75F * spread)) * normalsOf(words, 16);
        u = BorisRotation<Real>::about(convert<Real>(axis))(u);
    }

private:
    /// Not Gaussian, but with a Gaussian's first five moments, which is all that shows after a few steps.
    LARMOR_INLINE static Vec3<float> normalsOf(const RandomWords& words, int shift) {
        const auto shaped = [=](unsigned word) {
            const float even = (float(word >> shift & 0xFFFF) - 32767.5F) * 0x1p-15F;
            return even * (0.6078461F + 1.7685692F * even * even);
        };
        return {shaped(words.a), shaped(words.b), shaped(words.c)};
    }
};

}  // namespace larmor
