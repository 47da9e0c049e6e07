#include "scene/field_report.h"

#include <fmt/format.h>

#include <cmath>

#include "formula/evaluator.h"
#include "support/text.h"

namespace larmor {
namespace {

/// Empty if the scale is 1 at all times.
std::string effectOfScale(const Entry& scale, const FieldFile& file, const Quantities& quantities) {
    if (scale.text.empty()) return "";
    Graph graph = quantities.graph();
    Scope scope = quantities.scope();
    scope.allowTime = true;
    const std::array node{parseFormula(scale.text, scale.place, scope, graph, dimensions::none).node};
    const bool varies = graph[node[0]].usesTime;
    Evaluator evaluator(graph, node, quantities.parameters());
    evaluator.evaluate({}, 0);
    const double factor = evaluator[node[0]];
    if (factor == 1 && !varies) return "";
    std::string text = fmt::format("The scale multiplies the field by {:.6g}{}{}.", factor, varies ? " at t = 0" : "",
                                   factor < 0 ? ", which reverses it" : "");
    for (const auto& [name, value, unit] : file.strengths)
        text += fmt::format(" {} is then {}.", name, withPrefix(std::abs(factor * value), unit));
    return text;
}

}  // namespace

ImportReport reportOf(const PlacedFile& placed, const Scene& scene) {
    std::vector<std::string> changes;
    const Entry scale = entryIn(scene.fields[placed.field].file, "scale");
    if (const std::string text = effectOfScale(scale, *placed.file, Quantities(scene)); !text.empty())
        changes.push_back(text);
    if (placed.axes != std::array{Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
        changes.emplace_back("The field is rotated.");
    if (const auto [x, y, z] = placed.center; placed.center != Vec3d{})
        changes.push_back(fmt::format("The file's origin is moved to {}.", withPrefix(x, y, z, "m")));
    if (!changes.empty()) changes.back() += " What follows is of the file itself.";
    ImportReport report = placed.file->report;
    report.facts.insert(report.facts.begin(), changes.begin(), changes.end());
    return report;
}

}  // namespace larmor
