#include "cli/import_notes.h"

#include <fmt/format.h>

#include <filesystem>

#include "scene/field_report.h"

namespace larmor {
namespace {

struct Import {
    std::string key, path;
    ImportReport report;
};

std::vector<Import> importsOf(const Scene& scene, const Model& model) {
    std::vector<Import> imports;
    imports.reserve(model.files.size() + model.sources.size());
    for (const PlacedFile& placed : model.files)
        imports.push_back({fmt::format("field.{}", placed.field), entryIn(scene.fields[placed.field].file, "path").text,
                           reportOf(placed, scene)});
    for (const Population& source : model.sources) {
        const unsigned index = source.spec.index;
        if (source.file)
            imports.push_back({fmt::format("source.{}", index), entryIn(scene.sources[index].file, "path").text,
                               source.file->report});
    }
    for (std::size_t i = 0; i < scene.walls.size(); ++i) {
        const Form& shape = scene.walls[i].shape;
        if (shape.kind == "mesh" && scene.walls[i].enabled)
            imports.push_back({fmt::format("wall.{}", i), entryIn(shape.values, "path").text,
                               meshReportOf(shape, Quantities(scene))});
    }
    if (model.electrodes) imports.push_back({"wall", "", model.electrodes->report(scene)});
    return imports;
}

}  // namespace

void printImports(const Scene& scene, const Model& model) {
    for (const auto& [key, path, report] : importsOf(scene, model)) {
        const std::string name = std::filesystem::path(path).filename();
        fmt::print(stderr, "note: {}{}\n", path.empty() ? "" : fmt::format("{} is {}: ", key, name), report.format);
        for (const std::string& line : linesOf(report)) fmt::print(stderr, "  {}\n", line);
    }
}

JsonValue importsAsJson(const Scene& scene, const Model& model) {
    JsonValue all = JsonValue::array();
    for (const auto& [key, path, report] : importsOf(scene, model)) {
        JsonValue assumed = JsonValue::array();
        for (const auto& [text, override] : report.assumptions) assumed.push_back({{"text", text}, {"key", override}});
        all.push_back({{"key", key},
                       {"path", path},
                       {"format", report.format},
                       {"understood", report.facts},
                       {"assumed", assumed}});
    }
    return all;
}

}  // namespace larmor
