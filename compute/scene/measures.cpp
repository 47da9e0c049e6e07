#include "scene/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene/tallies.h"
#include "support/text.h"

namespace larmor {
namespace {

void renumber(Entry& entry, std::size_t removed) {
    const std::optional<std::size_t> index = indexOf(entry);
    if (index >= removed) entry.text = index == removed ? "" : std::to_string(*index - 1);
}

template <class Item>
void forget(std::vector<Item>& items, Entry Item::* member, std::size_t removed) {
    std::erase_if(items, [&](const Item& item) { return indexOf(item.*member) == removed; });
    for (Item& item : items) renumber(item.*member, removed);
}

}  // namespace

void checkIndex(const Entry& index, std::size_t count, const char* noun) {
    const double number = plainNumber(index.text).value_or(-1);
    if (index.text.empty() || (number >= 0 && number < double(count) && number == std::floor(number))) return;
    throw InputError(index.place, fmt::format("there is no {} {}: the scene has {}, numbered from 0", noun, index.text,
                                              counted(Count(count), noun)));
}

std::optional<std::size_t> indexOf(const Entry& index) {
    if (index.text.empty()) return std::nullopt;
    return std::size_t(*plainNumber(index.text));
}

std::optional<std::size_t> sectionWallOf(const Scene& scene) {
    if (scene.walls.empty()) return std::nullopt;
    const auto detector = std::ranges::find(scene.walls, WallAction::Detect, &scene::Wall::action);
    return indexOf(scene.diagnostics.sectionWall)
        .value_or(detector == scene.walls.end() ? 0 : detector - scene.walls.begin());
}

void removeSource(Scene& scene, std::size_t index) {
    scene.sources.erase(scene.sources.begin() + std::ptrdiff_t(index));
    forget(scene.measures, &Measure::source, index);
    forget(scene.notes, &scene::Note::source, index);
}

void removeWall(Scene& scene, std::size_t index) {
    scene.walls.erase(scene.walls.begin() + std::ptrdiff_t(index));
    forget(scene.measures, &Measure::wall, index);
    forget(scene.tallies, &scene::Tally::wall, index);
    std::erase_if(scene.diagnostics.plots, [left = plotChoicesOf(scene)](const std::string& plot) {
        return std::ranges::count(left, plot) == 0;
    });
    renumber(scene.diagnostics.sectionWall, index);
}

MeasureModel resolveMeasure(const Measure& measure, const Scene& scene, ParticleFormulas& formulas) {
    checkIndex(measure.source, scene.sources.size(), "source");
    checkIndex(measure.wall, scene.walls.size(), "wall");
    if (const auto wall = indexOf(measure.wall); wall && measure.statistic == Statistic::Lost) {
        if (scene.walls[*wall].action != WallAction::Absorb)
            throw InputError(measure.wall.place, "this wall does not absorb, so no particle is lost on it");
        if (std::ranges::any_of(scene.sources, [](const Source& source) { return source.respawn && source.enabled; }))
            throw InputError(measure.wall.place,
                             "a source respawns, so a wall's hits are no fraction of the particles");
    }
    MeasureModel model;
    std::optional<Dimension> shown;
    if (!measure.unit.text.empty()) {
        const Unit unit = unitOf(measure.unit, scene.units == Units::Normalized);
        model.unitSize = unit.inSi;
        shown = unit.dimension;
    }
    const auto parse = [&](const Entry& entry, const std::optional<Dimension>& wanted) {
        return formulas.parse(entry, ParticleFormulas::Use::Measure, wanted).node;
    };
    const bool rate = measure.statistic == Statistic::Rate;
    if (!measure.of.text.empty()) model.measured = parse(measure.of, shown && rate ? *shown * dimensions::time : shown);
    if (!measure.theory.text.empty()) model.theory = parse(measure.theory, shown);
    model.isAngle =
        formulas.graph[model.measured].op == Op::Atan2 || measure.of.text == "phi" || measure.of.text == "-phi";
    return model;
}

}  // namespace larmor
