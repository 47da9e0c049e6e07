#include "scene/tallies.h"

#include <algorithm>

#include "scene/measures.h"
#include "support/text.h"

namespace larmor {
namespace {

/// It names a file, on a disk that may not tell letter case apart.
void checkTallyName(const Entry& name, std::span<const std::string> taken) {
    constexpr std::size_t longest = 100;
    const auto unfit = [](unsigned char c) {
        return c < ' ' || std::string_view(R"(/\:*?"<>|)").find(char(c)) != std::string_view::npos;
    };
    if (name.text.empty() || name.text.size() > longest || name.text.starts_with('.') ||
        std::ranges::any_of(name.text, unfit)) {
        throw InputError(
            name.place,
            R"(this names a file, so it takes 1 to 100 bytes, cannot start with a dot, and cannot hold /\:*?"<>|)");
    }
    const auto same = [&](std::string_view other) { return equalIgnoringCase(other, name.text); };
    if (same(allHitsName) || std::ranges::any_of(taken, same))
        throw InputError(name.place, "another tally or a built-in table has this name");
}

model::Tally::Axis resolveAxis(const scene::Tally::Axis& typed, const Quantities& quantities,
                               ParticleFormulas& formulas) {
    const Expression value = formulas.parse(typed.of, ParticleFormulas::Use::Observer);
    model::Tally::Axis axis{value.node, int(typed.bins)};
    if (const auto input = formulas.inputAt(value.node); input && *input < ParticleFormulas::Charge)
        axis = model::Tally::axisOf(Observable(*input), axis.bins, formulas);
    for (std::size_t i = 0; i < observableCount && !axis.like && value.slack == NoSlack; ++i) {
        if (formulas.dimensionOf(Observable(i)) == value.dimension) axis.like = Observable(i);
    }
    axis.logarithmic = typed.scale == AxisScale::Logarithmic;
    if (axis.logarithmic) axis.range.reset();
    if (typed.range[0].text.empty()) return axis;

    const auto end = [&](const Entry& entry) {
        if (!axis.like || axis.like == Observable::CanonicalMomentum)
            return quantities.number(
                entry, value.slack == NoSlack ? value.dimension : quantities.dimensionOf(entry, value.literal));
        // Rounding keeps "100 eV" from coming back as 99.99999999999999.
        return roundedToDigits(
            toShown(*axis.like, quantities.normalized()) * quantities.number(entry, formulas.dimensionOf(*axis.like)),
            14);
    };
    const auto [low, high] = axis.range.emplace(end(typed.range[0]), end(typed.range[1]));
    if (low >= high) throw InputError(typed.range[1].place, "this must be greater than the first");
    if (axis.logarithmic && low <= 0) throw InputError(typed.range[0].place, "a logarithmic axis must start above 0");
    return axis;
}

}  // namespace

model::Tally::Axis model::Tally::axisOf(Observable what, int bins, ParticleFormulas& formulas) {
    const Interval bounds = infoOf(what).bounds;
    return {formulas.nodeOf(what), bins, std::isfinite(bounds.high) ? std::optional(bounds) : std::nullopt, what};
}

std::vector<model::Tally> resolveTallies(const Scene& scene, const Quantities& quantities, ParticleFormulas& formulas) {
    const std::vector<std::string> names = plotNamesOf(scene);
    std::vector<model::Tally> tallies;
    double allBins = 0;
    for (const scene::Tally& typed : scene.tallies) {
        checkTallyName(typed.name, std::span(names).first(plotNames.size() + tallies.size()));
        checkIndex(typed.wall, scene.walls.size(), "wall");
        model::Tally& tally = tallies.emplace_back();
        if (const std::optional<std::size_t> wall = indexOf(typed.wall)) tally.wall = int(*wall);
        tally.weight = formulas.parse(typed.weight, ParticleFormulas::Use::Observer).node;
        double bins = 1;
        for (const scene::Tally::Axis& axis : typed.axes)
            bins *= tally.axes.emplace_back(resolveAxis(axis, quantities, formulas)).bins;
        allBins += bins;
        if (allBins > tallyBinLimit)
            throw InputError(typed.name.place,
                             "the tallies have more than the limit of " + counted(tallyBinLimit, "bin") + " in all");
    }
    return tallies;
}

std::vector<std::string> plotNamesOf(const Scene& scene) {
    std::vector<std::string> names = plotNames;
    for (const scene::Tally& tally : scene.tallies) names.push_back(tally.name.text);
    const bool isBeamLine =
        std::ranges::any_of(scene.sources, [](const Source& source) { return source.velocity.kind == "twiss"; });
    for (const std::string& name : beamPlotNames) {
        const bool wanted =
            std::ranges::count(scene.diagnostics.plots, name) > 0 || (isBeamLine && name != beamPlotNames.back());
        if (wanted && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

std::optional<BeamPlot> beamPlotNamed(const std::string& plot, const Scene& scene) {
    const auto found = std::ranges::find(beamPlotNames, plot);
    const bool isTally =
        std::ranges::any_of(scene.tallies, [&](const scene::Tally& tally) { return tally.name.text == plot; });
    return found == beamPlotNames.end() || isTally ? std::nullopt
                                                   : std::optional(BeamPlot(found - beamPlotNames.begin()));
}

std::vector<std::string> plotChoicesOf(const Scene& scene) {
    std::vector<std::string> names = plotNames;
    for (const scene::Tally& tally : scene.tallies) names.push_back(tally.name.text);
    for (const std::string& name : beamPlotNames) {
        if (beamPlotNamed(name, scene)) names.push_back(name);
    }
    for (const ObservableInfo& each : observables()) {
        if (std::ranges::count(names, each.name + "-histogram") == 0) names.push_back(each.name + "-histogram");
    }
    return names;
}

std::optional<Observable> histogramNamed(const std::string& plot, const Scene& scene) {
    if (std::ranges::count(plotNamesOf(scene), plot) > 0) return std::nullopt;
    const auto found =
        std::ranges::find(observables(), plot, [](const ObservableInfo& each) { return each.name + "-histogram"; });
    return found == observables().end() ? std::nullopt : std::optional(Observable(found - observables().begin()));
}

}  // namespace larmor
