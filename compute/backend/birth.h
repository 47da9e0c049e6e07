#pragma once

#include <Random123/philox.h>

#include "physics/sampling.h"

namespace larmor {

/// The random numbers of one particle: a function of the seed, its source and its number within the source.
class ParticleRandom {
public:
    LARMOR_INLINE ParticleRandom(const SourceSpec& source, Count number)
        : key_{{unsigned(source.seed), unsigned(source.seed >> 32)}},
          counter_{{unsigned(number), unsigned(number >> 32), source.index, 0}} {}

    /// Uniform in (0, 1), with 52 random bits.
    LARMOR_INLINE double operator()() {
        second_ = !second_;
        if (!second_) {
            bits_ = philox4x32(counter_, key_);
            ++counter_.v[3];
        }
        const unsigned long long high = second_ ? bits_.v[2] : bits_.v[0];
        const unsigned long long low = second_ ? bits_.v[3] : bits_.v[1];
        return (double((high << 32 | low) >> 12) + 0.5) * 0x1p-52;
    }

private:
    philox4x32_key_t key_;
    philox4x32_ctr_t counter_;
    philox4x32_ctr_t bits_{};
    bool second_ = true;
};

/// The state in which particle `id` starts.
LARMOR_INLINE Particle<double> birthState(const SourceSpec& source, Count id) {
    ParticleRandom random(source, id - source.range.first);
    const Vec3d position = samplePosition(source.position, random);
    return {position, sampleVelocity(source.velocity, random)};
}

template <class Real>
LARMOR_INLINE void createParticle(const ParticleArrays<Real>& arrays, const SourceSpec& source, Count id) {
    const Particle<double> p = birthState(source, id);
    arrays.store(id, {convert<Real>(p.x), convert<Real>(p.u)});
    arrays.status[id] = Status::Alive;
}

}  // namespace larmor
