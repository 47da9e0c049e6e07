#include "scene/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "formats/text_lines.h"
#include "processes/process_kind.h"
#include "scene/field_reader.h"
#include "scene/form_reader.h"
#include "scene/measures.h"
#include "scene/overrides.h"
#include "scene/table_reader.h"
#include "scene/view_reader.h"
#include "support/text.h"

namespace larmor {
namespace {

std::vector<Parameter> readParameters(const TableReader& section) {
    std::vector<Parameter> parameters;
    for (const auto& [key, node] : section.table()) {
        const std::string path = section.pathOf(key.str());
        Parameter parameter{{std::string(key.str()), placeOf(key.source(), path)}};
        if (parameters.size() == parameterLimit) {
            throw InputError(parameter.name.place,
                             "there are more than the limit of " + counted(parameterLimit, "parameter"));
        }
        if (node.is_table()) {
            const TableReader table(node, path);
            table.allowOnly({"value", "min", "max", "description", "presented"});
            parameter.value = entryOf(table.require("value"), path);
            table.read("min", parameter.min);
            table.read("max", parameter.max);
            table.read("description", parameter.description);
            table.read("presented", parameter.presented);
        } else {
            parameter.value = entryOf(node, path);
        }
        parameters.push_back(std::move(parameter));
    }
    // toml++ sorts keys by name; sliders stand in the order of the file.
    std::ranges::stable_sort(parameters, {},
                             [](const Parameter& p) { return std::tuple(p.name.place.line, p.name.place.column); });
    return parameters;
}

RunSettings readRun(const TableReader& table) {
    table.allowOnly({"dt", "steps", "duration", "pusher", "relativistic", "precision", "seed"});
    RunSettings run;
    table.read("dt", run.dt);
    table.read("steps", run.steps);
    table.read("duration", run.duration);
    table.read("pusher", pusherNames, run.pusher);
    if (table.find("relativistic") != nullptr) table.read("relativistic", run.relativistic.emplace());
    table.read("precision", precisionNames, run.precision);
    table.read("seed", run.seed);
    return run;
}

void readPart(const TableReader& source, const std::string& name, const FormFamily& family, Form& form) {
    const toml::node* node = source.find(name);
    if (node == nullptr) return;
    const FormKind& plain = family.kinds.front();
    form = node->is_table() ? readForm({*node, source.pathOf(name)}, family, {})
                            : plain.with({{plain.keys.front().name, entriesOf(*node, source.pathOf(name), 3)}});
}

Source readSource(const TableReader& table) {
    std::vector<std::string> keys{"name", "species", "charge", "mass", "count", "emit_over", "respawn"};
    Source source;
    if (table.find("path") != nullptr) {
        for (const char* key : {"position", "velocity"}) {
            if (table.find(key) != nullptr) table.fail(key, "a source with a path takes this from its file");
        }
        source = {.count = {}, .file = readFileKeys(table, sourceFileKeys(), keys)};
    } else {
        keys.insert(keys.end(), {"position", "velocity", "path"});
        table.allowOnly(keys);
    }
    table.read("name", source.name);
    table.read("species", source.species);
    table.read("charge", source.charge);
    table.read("mass", source.mass);
    if (source.file.empty() && source.species.text.empty() &&
        (source.charge.text.empty() || source.mass.text.empty())) {
        const char* missing = !source.charge.text.empty() ? "mass" : source.mass.text.empty() ? "species" : "charge";
        table.fail(missing, "this key is missing: a source needs a species, or a charge and a mass");
    }
    table.read("count", source.count);
    readPart(table, "position", positionForms(), source.position);
    readPart(table, "velocity", velocityForms(), source.velocity);
    table.read("emit_over", source.emitOver);
    table.read("respawn", source.respawn);
    return source;
}

scene::Wall readWall(const TableReader& table) {
    scene::Wall wall{.shape = readForm(table, wallForms(), {"name", "action", "role", "direction", "visible"})};
    table.read("name", wall.name);
    table.read("action", wallActionNames, wall.action);
    table.read("role", wallRoleNames, wall.role);
    table.read("direction", crossingsNames, wall.direction);
    table.read("visible", wall.visible);
    wall.place.place = placeOf(table.table().source(), table.path());
    return wall;
}

scene::Process readProcess(const TableReader& table) {
    std::vector<std::string> types, keys{"type"};
    for (const ProcessKind& kind : processKinds()) types.push_back(kind.type);
    table.require("type");
    if (types.empty()) table.fail("type", "this version of Larmor has no collisions");
    const ProcessKind& kind = processKinds()[table.choiceOf("type", types)];
    for (const ProcessKind::Key& key : kind.keys) keys.push_back(key.name);
    table.allowOnly(keys);
    scene::Process process{kind.type};
    for (const ProcessKind::Key& key : kind.keys)
        process.values[key.name] = entryOf(table.require(key.name), table.pathOf(key.name));
    return process;
}

Measure readMeasure(const TableReader& table) {
    table.allowOnly({"name", "statistic", "of", "theory", "unit", "source", "wall"});
    Measure measure;
    table.require("name");
    table.read("name", measure.name);
    table.read("statistic", statisticNames, measure.statistic);
    if (measure.statistic != Statistic::Period && measure.statistic != Statistic::Lost) table.require("of");
    if (measure.statistic == Statistic::Period || measure.statistic == Statistic::AtWall) table.require("wall");
    table.read("of", measure.of);
    table.read("theory", measure.theory);
    table.read("unit", measure.unit);
    table.read("source", measure.source);
    table.read("wall", measure.wall);
    if (measure.statistic == Statistic::Lost && !(measure.source.text + measure.wall.text).empty())
        table.fail("statistic", "the lost fraction is of all sources and all walls");
    return measure;
}

DiagnosticsSettings readDiagnostics(const TableReader& table) {
    table.allowOnly({"plots", "phase_space", "section", "section_wall", "tracked", "cone"});
    DiagnosticsSettings settings{table.choices<PlotKind>("plots", plotNames, 0, plotLimit)};
    for (const auto& [key, axes] :
         {std::pair("phase_space", &settings.phaseSpace), std::pair("section", &settings.section)}) {
        if (table.find(key) != nullptr)
            std::ranges::copy(table.choices<Observable>(key, observableNames(), 2, 2), axes->begin());
    }
    table.read("section_wall", settings.sectionWall);
    table.read("cone", settings.cone);
    table.read("tracked", 0, trackedLimit, settings.tracked);
    return settings;
}

/// toml++ recurses once for each part of a dotted key, so a line without bounds could overflow the stack.
void checkLineLengths(std::string_view text, const std::string& fileName) {
    constexpr int lineBytesLimit = 32'768;
    int line = 1;
    int length = 0;
    for (const char c : text) {
        line += int(c == '\n');
        length = c == '\n' ? 0 : length + 1;
        if (length > lineBytesLimit) {
            throw InputError({fileName, line, 1},
                             "this line is longer than the limit of " + counted(lineBytesLimit, "byte"));
        }
    }
}

/// What to type, for the slips that word processors and physicists make.
std::optional<std::string> adviceOn(std::string_view text, int lineNumber) {
    TextLines lines(text);
    while (lines.number() + 1 < lineNumber && lines.next()) {
    }
    const std::string line(lines.next().value_or(""));
    std::string outside;  // of strings and comments
    for (bool quoted = false; const char c : line) {
        if (c == '#' && !quoted) break;
        quoted ^= c == '"';
        if (!quoted) outside += c;
    }
    for (const char* curly : {"“", "”", "„", "‘", "’"}) {
        if (outside.find(curly) != std::string::npos)
            return fmt::format("{} is a word processor's quotation mark; type the straight one, \"", curly);
    }
    const std::size_t equals = outside.find('=');
    if (equals == std::string::npos) return std::nullopt;
    std::ranges::replace_if(outside, [](char c) { return c == '[' || c == ']' || c == '{' || c == '}'; }, ' ');
    for (const std::string& item : splitList(outside)) {
        const std::string value(trimmed(item.substr(item.rfind('=') + 1), " \t"));
        if (value.empty() || value.find_first_of("\"'") != std::string::npos) continue;
        try {
            static_cast<void>(toml::parse("value = " + value));
        } catch (const toml::parse_error&) {
            return fmt::format(R"(a number with a unit, a formula or a name goes in quotation marks: write "{}")",
                               value);
        }
    }
    return std::nullopt;
}

toml::table parseToml(std::string_view typed, const std::string& fileName) {
    std::string text;  // TOML takes LF and CRLF, but not CR
    for (TextLines lines(typed); const std::optional<std::string_view> line = lines.next();) text.append(*line) += '\n';
    checkLineLengths(text, fileName);
    try {
        return toml::parse(text, std::string_view(fileName));
    } catch (const toml::parse_error& error) {
        // Text that was copied from a web page has these for spaces.
        constexpr std::string_view noBreakSpace = "\u00A0";
        if (text.find(noBreakSpace) != std::string::npos) {
            for (std::size_t at = 0; (at = text.find(noBreakSpace, at)) != std::string::npos;)
                text.erase(at, 1)[at] = ' ';
            return parseToml(text, fileName);
        }
        const toml::source_position& at = error.source().begin;
        throw InputError({fileName, int(at.line), int(at.column)},
                         adviceOn(text, int(at.line)).value_or(fmt::format("not valid TOML: {}", error.description())));
    }
}

}  // namespace

Scene readScene(std::string_view text, const std::string& fileName, const std::vector<std::string>& overrides) {
    toml::table document = parseToml(text, fileName);
    if (document.empty() && overrides.empty()) throw InputError({fileName}, "this file is empty");
    for (const std::string& assignment : overrides) applyOverride(document, assignment);

    const TableReader top(document, "");
    Count format = sceneFormat;
    top.read("format", format);
    if (format != sceneFormat) {
        top.fail("format", fmt::format("this version of Larmor reads format {}, not {}{}", sceneFormat, format,
                                       format > sceneFormat ? ", which is newer" : ""));
    }
    top.allowOnly({"format", "title", "description", "units", "c", "parameters", "run", "field", "source", "view",
                   "guide", "wall", "measure", "diagnostics", "solid", "camera", "keyframe", "video", "collision"});

    Scene scene;
    top.read("title", scene.title);
    top.read("description", scene.description);
    top.read("units", unitsNames, scene.units);
    top.read("c", scene.lightSpeed);
    if (const toml::node* node = top.find("parameters")) scene.parameters = readParameters({*node, "parameters"});
    if (const toml::node* node = top.find("run")) scene.run = readRun({*node, "run"});
    for (const TableReader& table : top.list("field", fieldLimit)) scene.fields.push_back(readField(table));
    for (const TableReader& table : top.list("source", sourceLimit)) scene.sources.push_back(readSource(table));
    scene.solids = readSolids(top);
    readPresentation(top, scene);
    top.read("guide", scene.guide);
    for (const TableReader& table : top.list("wall", wallLimit)) scene.walls.push_back(readWall(table));
    for (const TableReader& table : top.list("collision", processLimit)) scene.processes.push_back(readProcess(table));
    for (const TableReader& table : top.list("measure", measureLimit)) scene.measures.push_back(readMeasure(table));
    if (const toml::node* node = top.find("diagnostics")) scene.diagnostics = readDiagnostics({*node, "diagnostics"});
    changePaths(scene, [&](const std::string& path) {
        return absolute(std::filesystem::path(fileName).parent_path() / path).string();
    });
    return scene;
}

}  // namespace larmor
