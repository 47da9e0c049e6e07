#pragma once

#include "kernel/math/portable.h"

namespace larmor {

struct RandomWords {
    unsigned a, b, c, d;
};

/// Philox4x32-10 (Salmon and others, 2011). It is written out because NVRTC cannot compile Random123.
LARMOR_INLINE RandomWords philox(RandomWords counter, unsigned long long key) {
    auto low = unsigned(key);
    auto high = unsigned(key >> 32);
    for (int round = 0; round < 10; ++round, low += 0x9E3779B9U, high += 0xBB67AE85U) {
        const unsigned long long first = 0xD2511F53ULL * counter.a;
        const unsigned long long second = 0xCD9E8D57ULL * counter.c;
        counter = {unsigned(second >> 32) ^ counter.b ^ low, unsigned(second), unsigned(first >> 32) ^ counter.d ^ high,
                   unsigned(first)};
    }
    return counter;
}

/// The random numbers of one stage of one step. A particle's time never repeats, in any of its lives.
struct Dice {
    unsigned long long seed;
    Count id;
    double time;  ///< in steps
    unsigned stage = 0;

    /// Those of a particle, counted from this one, at a later time.
    LARMOR_INLINE Dice of(Count particle, double later) const { return {seed, id + particle, time + later, stage}; }

    LARMOR_INLINE RandomWords roll() const {
        const unsigned long long when = bitsOf(time);
        // The key is not the births'.
        return philox({unsigned(id), unsigned(id >> 32) | stage << 16, unsigned(when), unsigned(when >> 32)}, ~seed);
    }
};

/// The random numbers of one particle: a function of the key, its source and its number within the source.
class ParticleRandom {
public:
    LARMOR_INLINE ParticleRandom(unsigned long long key, unsigned source, Count number)
        : key_(key), counter_{unsigned(number), unsigned(number >> 32), source, 0} {}

    /// Uniform in (0, 1), with 52 random bits.
    LARMOR_INLINE double operator()() {
        second_ = !second_;
        if (!second_) {
            bits_ = philox(counter_, key_);
            ++counter_.d;
        }
        const unsigned long long high = second_ ? bits_.c : bits_.a;
        const unsigned long long low = second_ ? bits_.d : bits_.b;
        return (double((high << 32 | low) >> 12) + 0.5) * 0x1p-52;
    }

private:
    unsigned long long key_;
    RandomWords counter_;
    RandomWords bits_{};
    bool second_ = true;
};

}  // namespace larmor
