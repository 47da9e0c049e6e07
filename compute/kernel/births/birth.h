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
    Vec3<Number> position;  ///< if the source's shape is mapped
};

/// For a source that needs neither.
struct NoBirthField {
    LARMOR_INLINE Outputs<double, 7> at(const Vec3d& /*position*/, const double* /*timed*/,
                                        const Passage<double>& /*passage*/) const {
        return {};
    }
};

LARMOR_INLINE Life firstLifeOf(const SourceSpec& source, Count id) {
    const auto place = double(id - source.range.first), count = double(source.range.count);
    return {firstLifeNumberOf(id, source.range, source.emissionSteps),
            source.emissionTime * place / count + source.listing.startOf(id, source.range)};
}

/// The state in which particle `id` starts a life. The `field` takes the time as its delay.
template <class Field>
LARMOR_INLINE Particle<double> birthState(const SourceSpec& source, Count id, const Life& life, const Field& field) {
    if (source.listing.states != nullptr) return source.listing.stateOf(id, source.range);
    const unsigned long long key = life.number == firstLifeOf(source, id).number ? 0 : life.number;
    ParticleRandom random(source.seed + key * 0x9E3779B97F4A7C15ULL, source.index, id - source.range.first);
    Vec3d position = samplePosition(source.position, random);
    const auto place = [&] {
        return named<Birthplace<double>>(field.at(position, nullptr, Passage<double>{.delay = life.start}));
    };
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
    const Particle<double> p{source.position.mapped ? place().position : position, sampleVelocity(velocity, random)};
    return velocity.inX.beta > 0 ? spreadOver(velocity.inX, velocity.inY, p, random) : p;
}

/// Gives a particle its first life or, `again`, a new one if it is spent.
template <class Real, class Field>
LARMOR_INLINE void createParticle(const ParticleArrays<Real>& arrays, const SourceSpec& source, Count id, bool again,
                                  const Field& field) {
    if (again && arrays.status[id] != Status::Spent) return;
    const Life life = again ? arrays.lifeOf(id) : firstLifeOf(source, id);
    const Particle<double> p = birthState(source, id, life, field);
    arrays.store(id, {convert<Real>(p.x), convert<Real>(p.u)});
    arrays.status[id] = (again ? source.keepsTurns : life.start != source.runStart) ? Status::Waiting : Status::Alive;
    if (arrays.wall != nullptr) arrays.wall[id] = 0;
    if (arrays.centreStep != nullptr) arrays.centreStep[id] = source.listing.firstCentreStep(id, source.range);
    if (again) return;
    arrays.lossTime[id] = 0;
    arrays.pace[id] = {};
    if (arrays.birthTime != nullptr) {
        arrays.lifeNumber[id] = life.number;
        arrays.birthTime[id] = life.start;
    }
}

}  // namespace larmor
