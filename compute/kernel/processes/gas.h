#pragma once

#include "kernel/processes/process.h"

namespace larmor {

/// Single collisions with the atoms of a thermal gas. Partners come at a rate that none exceeds, and each is kept in
/// proportion to its own rate. That weights them by their relative speed, and is exact for a step of any length.
template <class Real>
struct GasCollisions {
    static constexpr int samples = 5;
    static constexpr float fastestAtom = 5;  ///< in thermal speeds

    Real thermal;   ///< √(kT/M)
    Real share;     ///< the atom's, of the two masses; 0 if they exchange their charge
    Real slowest;   ///< relative speed, of the samples
    Real perSpeed;  ///< samples in a unit of that speed
    Real rates[samples];

    LARMOR_INLINE void act(Vec3<Real>& u, const ProcessStep<Real>& step) const {
        const RandomWords words = step.dice.roll();
        const float chance = uniformOf(step.second ? words.b : words.a);
        if (chance < mostRate(u) * float(step.dt)) u = collide(*this, u, step, chance);
    }

private:
    /// In (0, 1), and fine near 0.
    LARMOR_INLINE static float uniformOf(unsigned word) {
        return smaller((float(word) + 0.5F) * 0x1p-32F, 0.99999994F);
    }

    /// Straight between the samples, and beyond them.
    LARMOR_INLINE float rateAt(float speed) const {
        const float place = (speed - float(slowest)) * float(perSpeed);
        float rate = 0;
        LARMOR_UNROLL
        for (int i = 0; i < samples - 1; ++i)
            rate = i == 0 || place > float(i) ? float(rates[i]) + (place - float(i)) * float(rates[i + 1] - rates[i])
                                              : rate;
        return rate;
    }

    LARMOR_INLINE float mostRate(const Vec3<Real>& u) const {
        const float speed = length(convert<float>(u)), spread = fastestAtom * float(thermal);
        float most = larger(rateAt(speed + spread), rateAt(larger(speed - spread, 0.0F)));
        LARMOR_UNROLL
        for (const Real rate : rates) most = larger(most, float(rate));
        return most;
    }

    LARMOR_OUT_OF_LINE static Vec3<Real> collide(const GasCollisions gas, Vec3<Real> u, const ProcessStep<Real> step,
                                                 float chance) {
        constexpr unsigned mostPartners = 400, stagesApart = 32;
        constexpr float turn = 6.2831853F;
        auto left = float(step.dt);
        Dice dice = step.dice;
        dice.stage += step.second ? 2 * stagesApart * mostPartners : 0;
        LARMOR_NO_UNROLL
        for (unsigned i = 0; i < mostPartners; ++i) {
            const float most = gas.mostRate(u);
            left += log1p(-chance) / most;
            if (!(left > 0)) break;
            dice.stage += stagesApart;
            const RandomWords first = dice.roll();
            dice.stage += stagesApart;
            const RandomWords second = dice.roll();
            chance = uniformOf(second.a);
            const auto round = [&](unsigned word, float size, float along) {
                const float angle = turn * (uniformOf(word) - 0.5F);
                return convert<Real>(Vec3<float>{size * roughCos(angle), size * roughSin(angle), along});
            };
            const auto radiusOf = [](unsigned word) { return sqrt(-2 * log(uniformOf(word))); };
            const auto along = float(round(first.d, radiusOf(first.c), 0).x);
            const Vec3<Real> atom = gas.thermal * round(first.b, radiusOf(first.a), along);
            const Real relative = length(u - atom);
            if (uniformOf(second.b) * most >= gas.rateAt(float(relative))) continue;
            const float cosine = 2 * uniformOf(second.c) - 1;
            const Vec3<Real> way = unit(round(second.d, sqrt(1 - cosine * cosine), cosine));
            u = gas.share > 0 ? u + gas.share * (atom - u + relative * way) : atom;
        }
        return u;
    }
};

}  // namespace larmor
