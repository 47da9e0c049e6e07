#pragma once

#include "kernel/births/sampling.h"
#include "kernel/math/outputs.h"
#include "kernel/math/random.h"

namespace larmor {

/// The outputs of a source's program.
template <class Number>
struct Birthplace {
    Number density;
    Vec3<Number> magnetic;
};

/// For a source that needs neither.
struct NoBirthField {
    LARMOR_INLINE Outputs<double, 4> at(const Vec3d& /*position*/, const double* /*timed*/) const { return {}; }
};

/// The step at which a particle first starts.
LARMOR_INLINE Count firstStepOf(const SourceSpec& source, Count id) {
    return Count(double(id - source.range.first) * double(source.emissionSteps) / double(source.range.count));
}

/// The state in which particle `id` starts the life that begins at step `bornAt`.
template <class Field>
LARMOR_INLINE Particle<double> birthState(const SourceSpec& source, Count id, Count bornAt, const Field& field) {
    if (source.listing.states != nullptr) return source.listing.stateOf(id, source.range);
    const unsigned long long life = bornAt == firstStepOf(source, id) ? 0 : bornAt;
    ParticleRandom random(source.seed + life * 0x9E3779B97F4A7C15ULL, source.index, id - source.range.first);
    Vec3d position = samplePosition(source.position, random);
    const auto place = [&] { return named<Birthplace<double>>(field.at(position, nullptr)); };
    constexpr int mostTries = 1'000'000;  // the scene is checked to need a few thousand at worst
    for (int i = 0; source.position.peakDensity > 0 && i < mostTries; ++i) {
        if (source.position.peakDensity * random() < place().density) break;
        position = samplePosition(source.position, random);
    }
    VelocitySpec velocity = source.velocity;
    if (velocity.aboutField) {
        const Vec3d magnetic = place().magnetic;
        if (length(magnetic) > 0) velocity.axis = unit(magnetic);
    }
    return {position, sampleVelocity(velocity, random)};
}

/// Gives a particle its first life or, `again`, a new one if it is spent.
template <class Real, class Field>
LARMOR_INLINE void createParticle(const ParticleArrays<Real>& arrays, const SourceSpec& source, Count id, bool again,
                                  const Field& field) {
    if (again && arrays.status[id] != Status::Spent) return;
    const Count bornAt = again ? arrays.bornAt[id] : firstStepOf(source, id);
    const Particle<double> p = birthState(source, id, bornAt, field);
    arrays.store(id, {convert<Real>(p.x), convert<Real>(p.u)});
    arrays.lossTime[id] = 0;
    if (arrays.bornAt != nullptr) arrays.bornAt[id] = bornAt;
    if (arrays.wall != nullptr) arrays.wall[id] = 0;
    arrays.status[id] = again ? Status::Reborn : bornAt > 0 ? Status::Waiting : Status::Alive;
}

}  // namespace larmor
