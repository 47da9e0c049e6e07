#include "scene/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/text.h"

namespace larmor {
namespace {

Species resolveSpecies(const Source& source, const Quantities& quantities) {
    const auto& [name, place] = source.species;
    if (name.empty()) {
        return {"", quantities.number(source.charge, dimensions::charge),
                quantities.positive(source.mass, dimensions::mass)};
    }
    if (!source.charge.text.empty() || !source.mass.text.empty()) {
        throw InputError(place, "give a species, or a charge and a mass, but not both");
    }
    if (quantities.normalized())
        throw InputError(place, "a normalized scene has no named species; give a charge and a mass");
    std::vector<std::string> names;
    for (const Species& species : namedSpecies()) {
        if (equalIgnoringCase(species.name, name)) return species;
        names.push_back(species.name);
    }
    throw InputError(place, fmt::format("unknown species '{}'; expected {}", name, listAlternatives(names)));
}

/// One or two entries, in order and not negative.
Interval resolveRange(const std::vector<Entry>& entries, const Dimension& dimension, const Quantities& quantities) {
    const Interval range{quantities.number(entries.front(), dimension), quantities.number(entries.back(), dimension)};
    if (range.low < 0) throw InputError(entries.front().place, "this cannot be negative");
    if (range.high < range.low)
        throw InputError(entries.back().place, "the second value cannot be less than the first");
    return range;
}

PositionSpec resolvePosition(const Form& form, const Quantities& quantities) {
    const auto point = [&](const char* key) { return quantities.vector(form.values.at(key), dimensions::length); };
    const auto range = [&](const char* key) {
        return resolveRange(form.values.at(key), dimensions::length, quantities);
    };
    if (form.kind == "point") return {PositionSpec::Shape::Box, point("at")};
    if (form.kind == "ring")
        return {PositionSpec::Shape::Ring, point("center"), {0, 0, range("height").low}, range("radius")};

    const Vec3d size = point("max") - point("min");
    const std::array edges{size.x, size.y, size.z};
    for (std::size_t axis = 0; axis < edges.size(); ++axis) {
        if (edges[axis] < 0) throw InputError(form.values.at("max")[axis].place, "max cannot be less than min");
    }
    return {PositionSpec::Shape::Box, point("min"), size};
}

void resolveCone(const Form& form, const Quantities& quantities, VelocitySpec& spec) {
    const Interval angle = resolveRange(form.values.at("angle"), dimensions::angle, quantities);
    if (angle.high > constants::pi * (1 + 1e-12)) {
        throw InputError(form.values.at("angle").back().place, "an angle to the axis cannot be more than 180 deg");
    }
    const Vec3d axis = quantities.vector(form.values.at("axis"), dimensions::none);
    if (length(axis) == 0) throw InputError(form.values.at("axis").front().place, "the axis cannot be zero");
    spec.distribution = VelocitySpec::Distribution::Cone;
    spec.axis = (1 / length(axis)) * axis;
    spec.cosine = {std::cos(angle.high), std::cos(angle.low)};
}

VelocitySpec resolveVelocity(const Form& form, double mass, const Quantities& quantities, bool relativistic) {
    const double c = relativistic || !quantities.normalized() ? quantities.lightSpeed() : HUGE_VAL;
    VelocitySpec spec{
        .axis = {0, 0, 1}, .cosine = {-1, 1}, .inverseC2 = relativistic ? 1 / (c * c) : 0, .speedLimit = c};
    if (form.kind == "fixed") {
        const std::vector<Entry>& entries = form.values.at("value");
        const Vec3d v = quantities.vector(entries, dimensions::speed);
        if (length(v) >= c || dot(v, v) * spec.inverseC2 >= 1) {
            throw InputError(entries.front().place,
                             fmt::format("this speed is {:.6g} c, and the limit is the speed of light", length(v) / c));
        }
        spec.u = properVelocity(v, spec.inverseC2);
        return spec;
    }
    const bool thermal = form.kind == "maxwellian";
    const std::vector<Entry>& entries = form.values.at(thermal ? "temperature" : "energy");
    const Interval energy = resolveRange(entries, dimensions::energy, quantities);
    spec.energyPerMass = {energy.low / mass, energy.high / mass};
    spec.distribution = VelocitySpec::Distribution::Maxwellian;
    if (!thermal) resolveCone(form, quantities, spec);
    if (!std::isfinite(spec.energyPerMass.high * spec.energyPerMass.high)) {
        throw InputError(entries.back().place, "at this mass, the speed is past the limit of float64");
    }
    if (!relativistic && (thermal ? 3 : 2) * spec.energyPerMass.high >= c * c) {
        throw InputError(
            entries.back().place,
            "classical particles of this energy pass the limit of the speed of light; set relativistic = true");
    }
    return spec;
}

}  // namespace

const std::vector<Species>& namedSpecies() {
    constexpr double e = constants::elementaryCharge;
    static const std::vector<Species> species{
        {"proton", e, constants::protonMass},     {"electron", -e, constants::electronMass},
        {"positron", e, constants::electronMass}, {"deuteron", e, constants::deuteronMass},
        {"triton", e, constants::tritonMass},     {"alpha", 2 * e, constants::alphaMass},
        {"muon", -e, constants::muonMass}};
    return species;
}

Population resolveSource(const Source& source, const Quantities& quantities, bool relativistic) {
    const Species species = resolveSpecies(source, quantities);
    const SourceSpec spec{resolvePosition(source.position, quantities),
                          resolveVelocity(source.velocity, species.mass, quantities, relativistic),
                          {0, quantities.count(source.count, particleLimit)}};
    return {spec, species.charge, species.mass};
}

std::string labelOf(const Source& source, std::size_t index) {
    if (!source.name.empty()) return source.name;
    return source.species.text.empty() ? fmt::format("source {}", index)
                                       : fmt::format("{}: {}", index, source.species.text);
}

void shareOutParticles(Scene& scene, Count total, const std::vector<Count>& weights) {
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    double weightSoFar = 0;
    Count given = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        weightSoFar += sum > 0 ? double(weights[i]) : 1;
        const Count upTo = std::llround(double(total) * (weightSoFar / (sum > 0 ? sum : double(weights.size()))));
        scene.sources[i].count.text = std::to_string(upTo - given);
        given = upTo;
    }
    scene.view.adaptCount = false;
}

}  // namespace larmor
