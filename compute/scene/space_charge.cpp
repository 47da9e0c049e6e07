#include "scene/space_charge.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/import_cache.h"
#include "scene/flows.h"
#include "scene/model.h"

namespace larmor {
namespace {

/// The real particles that all of a source's stand for.
double realParticlesOf(Population& source, const Model& model) {
    const double weight = meanWeightOf(source) * double(source.spec.range.count);
    if (source.flow == Flow()) return source.bunch > 0 || !source.hasWeights() ? source.bunch : weight;
    double emission = source.emissionTime;
    if (source.spec.listing.starts != nullptr) {
        const auto [first, last] = std::ranges::minmax(source.file->times);
        emission += last - first;
    } else if (emission == 0) {
        if (!model.duration)
            throw InputError(
                {.key = fmt::format("source.{}.emit_over", source.spec.index)},
                "with space charge, a flow needs this or run.duration: the time over which its particles start");
        emission = source.emissionTime = *model.duration;
    }
    source.spec.keepsTurns = source.respawn;
    return particleRateOf(source, model.inverseC2()) * emission;
}

std::array<int, 3> nodesFor(const RunSettings& run, const Quantities& quantities, Count particles, bool steady,
                            bool amongMetal) {
    constexpr Count fewest = 8, most = 512;
    const int along = particles < 60'000 ? 32 : particles < 250'000 ? 48 : particles < 4'000'000 ? 64 : 128;
    // A beam's width may change several times over, and its narrowest part needs cells too.
    const int across = steady && particles >= 10'000 ? std::max(along, 64) : along;
    // Where it leaves metal, its potential rises within a few of its widths, however long it is.
    std::array nodes{across, across, steady && amongMetal && particles >= 10'000 ? 128 : along};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Entry& given = run.spaceChargeNodes[i];
        if (given.text.empty()) continue;
        nodes[i] = int(quantities.count(given, most));
        if (nodes[i] < fewest)
            throw InputError(given.place, fmt::format("a grid needs at least {} nodes each way", fewest));
    }
    return nodes;
}

std::shared_ptr<const ImageCharges> imagesFor(const Model& model, std::span<const double> charges) {
    using Foci = std::vector<ImageCharges::Focus>;
    Foci foci;
    for (const Population& source : model.sources) {
        if (charges[source.spec.index] == 0) continue;
        const PositionSpec& position = source.spec.position;
        const bool isBox = position.shape == PositionSpec::Shape::Box;
        foci.push_back(
            source.file
                ? ImageCharges::Focus{source.file->states.front().x,
                                      length(source.file->states.front().x - source.file->states.back().x)}
                : ImageCharges::Focus{position.origin + (isBox ? 0.5 : 0.0) * position.size,
                                      std::max(position.radius.high, (isBox ? 0.5 : 1.5) * length(position.size))});
    }
    static ImportCache<std::pair<std::shared_ptr<const SolvedElectrodes>, Foci>, ImageCharges> cache;
    const auto& solved = model.electrodes->solved;
    return cache.get({solved, foci}, [&] { return ImageCharges(solved->conductors, foci); });
}

}  // namespace

SpaceChargeModel resolveSpaceCharge(const Scene& scene, const Quantities& quantities, Model& model) {
    const Place place{.key = "run.space_charge"};
    if (model.guidingCentres) throw InputError(place, "space charge needs full orbits, and not guiding centres");
    if (std::ranges::count(model.walls, WallAction::Periodic, &model::Wall::action) > 0)
        throw InputError(place, "space charge is solved in open space or among electrodes, and not in a periodic box");
    SpaceChargeModel own{.firstParameter = int(model.parameters.size())};
    model.parameters.resize(model.parameters.size() + SpaceChargeModel::parameterCount);
    Count particles = 0;
    for (Population& source : model.sources) {
        const Count count = source.spec.range.count;
        const double meanWeight = own.meanWeights.emplace_back(meanWeightOf(source));
        own.charges.push_back(
            count == 0 ? 0 : source.charge * realParticlesOf(source, model) / (meanWeight * double(count)));
        if (own.charges.back() == 0) continue;
        particles += count;
        own.steady |= source.flow != Flow();
    }
    const auto states = [](const Source& source) { return !source.totalCharge.text.empty() || statesFlow(source); };
    if (particles == 0 && std::ranges::none_of(scene.sources, states))
        throw InputError(place, "no source says how much charge it has; give one a total_charge, or a current");
    own.nodes = nodesFor(scene.run, quantities, particles, own.steady, bool(model.electrodes));
    if (model.electrodes && particles > 0) own.images = imagesFor(model, own.charges);
    return own;
}

}  // namespace larmor
