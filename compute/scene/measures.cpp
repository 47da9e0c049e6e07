#include "scene/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace larmor {
namespace {

void renumber(Entry& entry, std::size_t removed) {
    const std::optional<std::size_t> index = indexOf(entry);
    if (index >= removed) entry.text = index == removed ? "" : std::to_string(*index - 1);
}

void forget(std::vector<Measure>& measures, Entry Measure::* member, std::size_t removed) {
    std::erase_if(measures, [&](const Measure& measure) { return indexOf(measure.*member) == removed; });
    for (Measure& measure : measures) renumber(measure.*member, removed);
}

}  // namespace

const std::vector<ObservableInfo>& observables() {
    static const std::vector<ObservableInfo> table{{"x", "x", "m"},
                                                   {"y", "y", "m"},
                                                   {"z", "z", "m"},
                                                   {"r", "distance from the z axis", "m"},
                                                   {"phi", "azimuth", "deg"},
                                                   {"distance", "distance from the origin", "m"},
                                                   {"vx", "vx", "m/s"},
                                                   {"vy", "vy", "m/s"},
                                                   {"vz", "vz", "m/s"},
                                                   {"vr", "radial velocity", "m/s"},
                                                   {"vphi", "azimuthal velocity", "m/s"},
                                                   {"speed", "speed", "m/s"},
                                                   {"v_parallel", "velocity along B", "m/s"},
                                                   {"v_perp", "speed across B", "m/s"},
                                                   {"pitch", "pitch angle", "deg"},
                                                   {"B", "field strength", "T"},
                                                   {"energy", "kinetic energy", "eV"},
                                                   {"total_energy", "total energy", "eV"},
                                                   {"mu", "magnetic moment", "eV/T"},
                                                   {"momentum", "canonical momentum", "kg m/s"}};
    return table;
}

std::vector<std::string> observableNames() {
    std::vector<std::string> names(observables().size());
    std::ranges::transform(observables(), names.begin(), &ObservableInfo::name);
    return names;
}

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
}

void removeWall(Scene& scene, std::size_t index) {
    scene.walls.erase(scene.walls.begin() + std::ptrdiff_t(index));
    forget(scene.measures, &Measure::wall, index);
    renumber(scene.diagnostics.sectionWall, index);
}

MeasureModel resolveMeasure(const Measure& measure, const Scene& scene, const Quantities& quantities) {
    checkIndex(measure.source, scene.sources.size(), "source");
    checkIndex(measure.wall, scene.walls.size(), "wall");
    MeasureModel model{quantities.graph()};
    Scope scope = quantities.scope();
    scope.allowTime = true;
    int next = int(quantities.parameters().size());
    const auto sizeOf = [&](const Entry& unit, bool normalized) {
        Graph graph;
        const Expression size = parseFormula("1 " + unit.text, unit.place, {.normalized = normalized}, graph);
        return Unit{graph[size.node].value, size.dimension};
    };
    const auto name = [&](const std::string& text, const std::string& unit) {
        scope.parameters.insert(
            {text, {.node = model.graph.parameter(next++), .literal = sizeOf({unit}, false).dimension}});
    };
    for (const char* suffix : {"", "_0"}) {
        for (const ObservableInfo& info : observables()) name(info.name + suffix, info.unit);
    }
    for (const auto& [other, unit] : {std::pair("q", "C"), std::pair("m", "kg"), std::pair("age", "s")})
        name(other, unit);

    std::optional<Dimension> shown;
    if (!measure.unit.text.empty()) {
        const Unit unit = sizeOf(measure.unit, scope.normalized);
        model.unitSize = unit.inSi;
        shown = unit.dimension;
    }
    const auto parse = [&](const Entry& entry, const std::optional<Dimension>& wanted) {
        return parseFormula(entry.text, entry.place, scope, model.graph, wanted).node;
    };
    const bool rate = measure.statistic == Statistic::Rate;
    if (!measure.of.text.empty()) model.measured = parse(measure.of, shown && rate ? *shown * dimensions::time : shown);
    if (!measure.theory.text.empty()) model.theory = parse(measure.theory, shown);
    model.isAngle =
        model.graph[model.measured].op == Op::Atan2 || measure.of.text == "phi" || measure.of.text == "-phi";
    return model;
}

}  // namespace larmor
