#include "scene/things.h"

#include <algorithm>
#include <filesystem>

#include "scene/field_library.h"
#include "scene/file_keys.h"
#include "scene/measures.h"
#include "scene/notes.h"
#include "scene/tallies.h"

namespace larmor {
namespace {

Sections listOf(Scene& scene, const Thing& thing) {
    return std::get<Sections>(keyAt(keysOf(scene), thing.list).value);
}

/// Null if it cannot be named.
std::string* nameIn(Scene& scene, const Thing& thing) {
    if (thing.list.empty() || thing.list == "plot") return nullptr;
    const KeyTable table = keysAt(scene, thing.path());
    const Key* key = table.find(thing.list == "note" ? "text" : "name");
    if (key == nullptr) return nullptr;
    const auto* entries = std::get_if<Entries>(&key->value);
    return entries != nullptr ? &entries->open()[0].text : std::get<std::string*>(key->value);
}

std::string fileNameIn(const FileKeys& keys) {
    return std::filesystem::path(entryIn(keys, "path").text).filename();
}

std::string kindOf(const Scene& scene, const Thing& thing) {
    if (thing.list == "field") {
        const Field& field = scene.fields[thing.index];
        if (field.type == FieldType::File) return fileNameIn(field.file);
        return field.type == FieldType::Model     ? fieldModel(field.model).title
               : field.type == FieldType::Uniform ? "Uniform"
                                                  : "Formula";
    }
    if (thing.list == "source") {
        const Source& source = scene.sources[thing.index];
        return !source.file.empty()          ? fileNameIn(source.file)
               : source.species.text.empty() ? "particles"
                                             : source.species.text;
    }
    if (thing.list == "note")
        return textOf(scene.notes[thing.index]).empty() ? "note" : textOf(scene.notes[thing.index]);
    if (thing.list == "collision") {
        const scene::Process& process = scene.processes[thing.index];
        return process["species"].text.empty() ? process.type : process["species"].text + " background";
    }
    if (thing.list == "wall") return scene.walls[thing.index].shape.kind;
    return thing.list == "solid" ? scene.solids[thing.index].shape.kind : thing.list;
}

}  // namespace

KeyTable keysAt(Scene& scene, const std::string& path) {
    if (path.empty()) return keysOf(scene);
    const std::size_t dot = path.rfind('.');
    if (dot == std::string::npos || std::isdigit(path[dot + 1]) == 0)
        return std::get<Section>(keyAt(keysOf(scene), path).value).keys();
    return std::get<Sections>(keyAt(keysOf(scene), path.substr(0, dot)).value)
        .list()
        .at(std::stoul(path.substr(dot + 1)))
        .second.keys();
}

std::vector<Thing> thingsOf(const Scene& scene) {
    Scene copy = scene;
    std::vector<Thing> things(1);
    for (const Key& key : keysOf(copy).keys) {
        const auto* list = std::get_if<Sections>(&key.value);
        if (list == nullptr || list->byName || key.name == "camera" || key.name == "keyframe") continue;
        for (std::size_t i = 0, count = list->list().size(); i < count; ++i) things.push_back({key.name, i});
    }
    for (std::size_t i = 0; i < scene.diagnostics.plots.size(); ++i) things.push_back({"plot", i});
    return things;
}

std::string nameOf(const Scene& scene, const Thing& thing) {
    if (thing.list.empty()) return "Scene";
    if (thing.list == "plot") return plotLabelOf(scene.diagnostics.plots[thing.index], scene);
    Scene copy = scene;
    if (const std::string* own = nameIn(copy, thing); own != nullptr && !own->empty()) return *own;
    const std::string kind = kindOf(scene, thing);
    int number = 1;
    for (std::size_t i = 0; i < thing.index; ++i) number += int(kindOf(scene, {thing.list, i}) == kind);
    return number == 1 ? kind : kind + " " + std::to_string(number);
}

void rename(Scene& scene, const Thing& thing, const std::string& name) {
    std::string* own = nameIn(scene, thing);
    if (own == nullptr) throw InputError("this has no name to change");
    if (thing.list == "tally") std::ranges::replace(scene.diagnostics.plots, std::string(*own), name);
    *own = name;
}

bool* flagOf(Scene& scene, const Thing& thing, const std::string& key) {
    if (thing.list == "plot") return nullptr;
    const KeyTable table = keysAt(scene, thing.path());
    const Key* found = table.find(key);
    return found == nullptr ? nullptr : std::get<bool*>(found->value);
}

void remove(Scene& scene, const Thing& thing) {
    std::vector<std::string>& plots = scene.diagnostics.plots;
    if (thing.list == "source") return removeSource(scene, thing.index);
    if (thing.list == "wall") return removeWall(scene, thing.index);
    if (thing.list == "tally") std::erase(plots, scene.tallies[thing.index].name.text);
    thing.list == "plot" ? void(plots.erase(plots.begin() + std::ptrdiff_t(thing.index)))
                         : listOf(scene, thing).remove(thing.index);
}

Thing duplicate(Scene& scene, const Thing& thing) {
    listOf(scene, thing).duplicate(thing.index);
    Thing copy{thing.list, listOf(scene, thing).list().size() - 1};
    if (std::string* name = nameIn(scene, copy); name != nullptr && !name->empty() && copy.list != "note")
        *name += " " + std::to_string(copy.index + 1);
    return copy;
}

std::string plotLabelOf(const std::string& plot, const Scene& scene) {
    // In the order of PlotKind.
    static const std::vector<std::string> labels{
        "Energy",    "Energy drift",     "Magnetic moment", "Canonical momentum", "Fraction lost",
        "Wall hits", "Energy histogram", "Pitch histogram", "Phase space",        "Poincaré section, or hits"};
    if (const std::optional<Observable> what = histogramNamed(plot, scene)) return "Histogram of " + infoOf(*what).name;
    if (const std::optional<BeamPlot> own = beamPlotNamed(plot, scene))
        return std::array{"Beam size", "Emittance", "Transmission", "Time of flight"}[int(*own)];
    const std::size_t index = std::ranges::find(plotNames, plot) - plotNames.begin();
    return index < labels.size() ? labels[index] : plot;
}

}  // namespace larmor
