#include "scene/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scene/flows.h"
#include "scene/velocities.h"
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
    return findSpecies(source.species);
}

Population listedBy(const Source& source, const Quantities& quantities, bool relativistic) {
    const Place place = entryIn(source.file, "path").place;
    const double c = quantities.lightSpeed();
    ImportOptions options = importOptionsOf(source.file, quantities);
    const bool described = !source.species.text.empty() || (!source.charge.text.empty() && !source.mass.text.empty());
    if (relativistic && described) {
        options.lightSpeed = c;
        options.restEnergy = resolveSpecies(source, quantities).mass * c * c /
                             (quantities.normalized() ? 1 : constants::elementaryCharge);
    }
    std::shared_ptr<const ParticleFile> file;
    importAt(source.file, [&](const std::string& path) { file = importParticles(path, options); });
    checkKeysApply(source.file, sourceFileKeys(), file->format, file->report.format);
    Source named = source;
    if (!described) {
        std::optional<double> charge = file->charge, mass = file->mass;
        if (!file->species.empty() && !(charge && mass)) {
            const Species known = findSpecies({file->species, place});
            charge = charge.value_or(known.charge);
            mass = mass.value_or(known.mass);
        }
        if (named.charge.text.empty() && charge) named.charge = {fmt::format("{}", *charge), place};
        if (named.mass.text.empty() && mass) named.mass = {fmt::format("{}", *mass), place};
        if (named.charge.text.empty() || named.mass.text.empty())
            throw InputError(place,
                             "the file does not say what its particles are; give a species, or a charge and a mass");
    }
    const Species species = resolveSpecies(named, quantities);

    const Count rows = std::ssize(file->states);
    const Count count = source.count.text.empty() ? rows : quantities.count(source.count, particleLimit);
    if (count > rows)
        throw InputError(source.count.place, fmt::format("a count of {} is past the limit of the file's {}",
                                                         withSeparators(count), counted(rows, "particle")));
    using enum ParticleList::Motion;
    const double perMass = file->motion == Momentum ? 1 / species.mass : double(file->motion == ProperVelocity);
    const double topSpeed = file->motion == Velocity ? file->topMotion : relativistic ? 0 : file->topMotion * perMass;
    if (topSpeed >= c && (relativistic || !quantities.normalized()))
        throw InputError(
            place, fmt::format("the file's fastest particle moves at {:.4g} times the speed of light", topSpeed / c));
    const Listing listing{file->states.data(),
                          rows,
                          perMass,
                          relativistic ? 1 / (c * c) : 0,
                          file->times.empty() ? nullptr : file->times.data(),
                          file->centres.empty() ? nullptr : file->centres.data()};
    return {.spec = {.range = {0, count}, .listing = listing},
            .charge = species.charge,
            .mass = species.mass,
            .file = file};
}

Population drawnBy(const Source& source, const Quantities& quantities, bool relativistic,
                   std::span<const PlacedFile> files, Graph& graph) {
    const Species species = resolveSpecies(source, quantities);
    Population population{.charge = species.charge, .mass = species.mass};
    population.spec = {resolvePosition(source.position, quantities, files, graph, population.density),
                       resolveVelocity(source.velocity, species, quantities, relativistic),
                       {0, quantities.count(source.count, particleLimit)}};
    return population;
}

}  // namespace

Population resolveSource(const Source& source, const Quantities& quantities, bool relativistic,
                         std::span<const PlacedFile> files, Graph& graph) {
    Population population = source.file.empty() ? drawnBy(source, quantities, relativistic, files, graph)
                                                : listedBy(source, quantities, relativistic);
    population.respawn = source.respawn;
    population.flow = resolveFlow(source, population, quantities);
    population.bunch = resolveBunch(source, population, quantities);
    if (!source.emitOver.text.empty()) population.emissionTime = quantities.number(source.emitOver, dimensions::time);
    if (population.emissionTime < 0) throw InputError(source.emitOver.place, "this cannot be negative");
    return population;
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
        if (!scene.sources[i].enabled) continue;
        weightSoFar += sum > 0 ? double(weights[i]) : 1;
        const Count upTo = std::llround(double(total) * (weightSoFar / (sum > 0 ? sum : double(weights.size()))));
        scene.sources[i].count.text = std::to_string(upTo - given);
        given = upTo;
    }
    scene.view.adaptCount = false;
}

}  // namespace larmor
