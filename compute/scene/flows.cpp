#include "scene/flows.h"

#include <algorithm>
#include <cmath>

#include "kernel/math/random.h"
#include "kernel/motion/kinematics.h"

namespace larmor {
namespace {

double meanListedEnergyPerMass(const Population& source, double inverseC2) {
    const ParticleRange range = source.spec.range;
    double sum = 0;
    for (Count id = range.first; id < range.end(); ++id)
        sum += source.weightOf(id) * kineticEnergyPerMass(source.spec.listing.stateOf(id, range).u, inverseC2);
    return sum / (meanWeightOf(source) * double(range.count));
}

/// Of the distribution, to about 0.1%, whatever the source's count and seed.
double meanDrawnEnergyPerMass(const VelocitySpec& velocity, double inverseC2) {
    constexpr Count draws = 1 << 20, fewest = 16;
    const auto draw = [&](Count i) {
        ParticleRandom random(0, 0, i);
        return kineticEnergyPerMass(sampleVelocity(velocity, random), inverseC2);
    };
    const double first = draw(0);
    double sum = 0;
    bool alike = true;
    for (Count i = 0; i < draws; ++i) {
        const double energy = draw(i);
        sum += energy;
        alike = alike && std::abs(energy - first) <= 1e-12 * first;
        if (alike && i == fewest) return first;
    }
    return sum / draws;
}

}  // namespace

Flow resolveFlow(const Source& source, const Population& population, const Quantities& quantities) {
    const Entry* given = nullptr;
    for (const Entry* entry : {&source.power, &source.rate, &source.current}) {
        if (entry->text.empty()) continue;
        if (given != nullptr) throw InputError(entry->place, "give only one of power, rate and current");
        given = entry;
    }
    if (given == nullptr) return {};
    if (population.file && source.respawn)
        throw InputError(
            given->place,
            "listed particles that respawn cannot share a flow, as the short-lived would count most often");
    if (given == &source.power)
        return {.power = quantities.positive(*given, dimensions::voltage * dimensions::current)};
    if (given == &source.rate) return {.rate = quantities.positive(*given, dimensions::frequency)};
    const double current = quantities.number(*given, dimensions::current);
    if (current == 0) throw InputError(given->place, "this cannot be 0");
    if (population.charge == 0) throw InputError(given->place, "neutral particles carry no current; give a rate");
    return {.rate = std::abs(current / population.charge), .isCurrent = true};
}

double resolveBunch(const Source& source, const Population& population, const Quantities& quantities) {
    const Entry& total = source.totalCharge;
    if (total.text.empty()) return 0;
    if (population.flow != Flow()) throw InputError(total.place, "give a total charge or a flow, but not both");
    if (population.charge == 0) throw InputError(total.place, "neutral particles have no charge");
    return std::abs(quantities.number(total, dimensions::charge) / population.charge);
}

bool statesFlow(const Source& source) {
    return !source.current.text.empty() || !source.rate.text.empty() || !source.power.text.empty();
}

bool givesFlow(const Model& model) {
    return std::ranges::any_of(
        model.sources, [](const Population& source) { return source.flow != Flow() && source.spec.range.count > 0; });
}

double particleRateOf(const Population& source, double inverseC2) {
    if (source.spec.range.count == 0) return 0;
    if (source.flow.power == 0) return source.flow.rate;
    const double energy = source.mass * (source.file ? meanListedEnergyPerMass(source, inverseC2)
                                                     : meanDrawnEnergyPerMass(source.spec.velocity, inverseC2));
    if (!(energy > 0))
        throw InputError({.key = "source." + std::to_string(source.spec.index) + ".power"},
                         "particles that start at rest carry no power; give a rate or a current");
    return source.flow.power / energy;
}

double meanWeightOf(const Population& source) {
    const ParticleRange range = source.spec.range;
    if (!source.hasWeights() || range.count == 0) return 1;
    double sum = 0;
    for (Count id = range.first; id < range.end(); ++id) sum += source.weightOf(id);
    return sum / double(range.count);
}

}  // namespace larmor
