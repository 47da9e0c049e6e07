#include "scene/field_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <regex>
#include <set>

#include "formula/lexer.h"
#include "formula/parser.h"
#include "scene/key_reader.h"
#include "scene/keys.h"
#include "scene/particle_formulas.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor {

static KeyTable keysOf(FieldModel::Setting& setting) {
    return {{{"name", &setting.name},
             {"description", &setting.description},
             {"unit", &setting.unit},
             {"value", entries(setting.value)},
             {"min", entries(setting.min)},
             {"max", entries(setting.max)},
             {"normalized", entries(setting.normalized)},
             {"positive", &setting.positive},
             {"date", &setting.date}}};
}

namespace {

FieldModel readModel(const Resource& file) {
    FieldModel model{.name = std::filesystem::path(file.path).stem(), .formula = {FieldType::Formula}};
    readKeys(toml::parse(file.text, file.path), [&] {
        KeyTable table{{{"title", &model.title},
                        {"description", &model.description},
                        {"reference", &model.reference},
                        {"setting", sectionsOf(model.settings)},
                        {"A_of_B", entries(model.potentialOfB)},
                        {"solid", sectionsOf(model.solids)}}};
        return table.add(formulaKeysOf(model.formula));
    });
    for (FieldModel::Setting& setting : model.settings) setting.dimension = unitOf({setting.unit}, false).dimension;
    return model;
}

std::vector<Entry*> formulasOf(Field& field) {
    std::vector<Entry*> entries{&field.potential};
    for (Entry& definition : field.definitions) entries.push_back(&definition);
    for (VectorEntry* vector : {&field.electric, &field.magnetic, &field.vectorPotential}) {
        for (Entry& entry : *vector) entries.push_back(&entry);
    }
    return entries;
}

/// Calls `rename` on each name in a formula or a definition. The library's are in ASCII.
template <class Rename>
void renameIn(std::string& text, const Rename& rename) {
    std::string spaced = text;
    std::ranges::replace(spaced, '=', ' ');
    const std::vector<Token> tokens = tokenize(spaced, {});
    for (std::size_t i = tokens.size(); i-- > 0;) {
        const Token& token = tokens[i];
        if (token.kind == Token::Kind::Name) text.replace(token.offset, token.text.size(), rename(token.text));
    }
}

/// As a formula, 2020-06-15 would be the year 1999.
Entry asYear(Entry date) {
    std::smatch parts;
    if (!std::regex_match(date.text, parts, std::regex(R"(\s*(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?\s*)"))) return date;
    using namespace std::chrono;
    const year whole(std::stoi(parts[1]));
    const year_month_day typed = whole / std::stoi(parts[2]) / (parts[3].matched ? std::stoi(parts[3]) : 1);
    if (!typed.ok()) throw InputError(date.place, "there is no such day; write the year, the month and the day");
    const auto passed = double((sys_days(typed) - sys_days(whole / 1 / 1)).count());
    return {fmt::format("{}", int(whole) + passed / (whole.is_leap() ? 366 : 365)), date.place};
}

std::string formulasInManual(const Field& field) {
    std::string text;
    for (const Entry& definition : field.definitions) text += definition.text + "\n";
    if (field.potential != Field().potential) text += "phi = " + field.potential.text + "\n";
    for (const auto& [symbol, vector] :
         {std::pair("A", field.vectorPotential), std::pair("E", field.electric), std::pair("B", field.magnetic)}) {
        for (int i = 0; i < 3; ++i) {
            if (vector[i].text != "0")
                text += fmt::format("{}_{} = {}\n", symbol, componentNames(field.coordinates)[i], vector[i].text);
        }
    }
    return text;
}

}  // namespace

const std::vector<FieldModel>& fieldLibrary() {
    static const std::vector<FieldModel> library = [] {
        std::vector<FieldModel> models;
        for (const Resource& file : resources()) {
            if (file.path.starts_with("resources/fields/")) models.push_back(readModel(file));
        }
        return models;
    }();
    return library;
}

const FieldModel& fieldModel(const std::string& name) {
    const auto found = std::ranges::find(fieldLibrary(), name, &FieldModel::name);
    if (found == fieldLibrary().end()) throw InputError("the library has no field named " + name);
    return *found;
}

Entry settingOf(const Field& field, const FieldModel::Setting& setting, Units units) {
    const auto given = field.settings.find(setting.name);
    if (given == field.settings.end()) return units == Units::Si ? setting.value : setting.normalized;
    return setting.date ? asYear(given->second) : given->second;
}

std::vector<Entry> normalizedConstants() {
    return {{"mu_0 = 1"}, {"epsilon_0 = 1"}};
}

Field asFormula(const Field& field, const Scene& scene) {
    const FieldModel& model = fieldModel(field.model);
    Field formula = model.formula;
    const auto changes = [](const auto& setting) {
        return std::ranges::count(tokenize(setting.second.text, {}), "t", &Token::text) > 0;
    };
    // A formula's B is taken as typed, so the E that it induces is written out.
    for (int i = 0; i < 3 && field.induced && std::ranges::any_of(field.settings, changes); ++i) {
        std::string& electric = formula.electric[i].text;
        if (model.potentialOfB[i].text != "0")
            electric = fmt::format("{} - diff({}, t)", electric, model.potentialOfB[i].text);
    }
    formula.induced = field.induced;
    std::set<std::string> used;
    for (Entry* entry : formulasOf(formula)) {
        entry->place = {};
        renameIn(entry->text, [&](const std::string& name) { return *used.insert(name).first; });
    }
    std::vector<Entry> first;
    for (const Entry& constant : scene.units == Units::Normalized ? normalizedConstants() : std::vector<Entry>()) {
        if (used.contains(splitDefinition(constant).first)) first.push_back(constant);
    }
    formula.definitions.insert(formula.definitions.begin(), first.begin(), first.end());

    // A setting may refer to any of the scene's parameters, so the model's own names must not hide one.
    std::set<std::string> own;
    for (const Entry& definition : formula.definitions) own.insert(splitDefinition(definition).first);
    for (const FieldModel::Setting& setting : model.settings) {
        if (settingOf(field, setting, scene.units).text != setting.name) own.insert(setting.name);
    }
    const auto isParameter = [&](const std::string& name) {
        return std::ranges::any_of(scene.parameters, [&](const Parameter& other) { return other.name.text == name; });
    };
    const auto freeName = [&](std::string name) {
        const bool isSetting = std::ranges::count(model.settings, name, &FieldModel::Setting::name) > 0;
        if (!own.contains(name) && !isSetting && isParameter(name))
            throw InputError(fmt::format("the formulas need the name {}, which a parameter has taken", name));
        for (const bool mayChange = own.contains(name); mayChange && isParameter(name);) name += '_';
        return name;
    };
    for (Entry* entry : formulasOf(formula)) renameIn(entry->text, freeName);
    auto next = formula.definitions.begin();
    for (const FieldModel::Setting& setting : model.settings) {
        if (!own.contains(setting.name)) continue;
        const std::string line = freeName(setting.name) + " = " + settingOf(field, setting, scene.units).text;
        next = formula.definitions.insert(next, {line}) + 1;
    }
    formula.center = field.center;
    formula.rotation = field.rotation;
    return formula;
}

std::string fieldLibraryManual() {
    std::string text =
        "# Field models\n\n"
        "`larmor info --models` prints this page from the data in `resources/fields/`. A model is a `[[field]]` whose "
        "`type` is\nits name; see [the scene file](scene-file.md#fields). A setting that is left out takes its "
        "default. "
        "The range is its\nslider's, and a typed value may pass it. In a normalized scene `mu_0` and `epsilon_0` are "
        "1.\n";
    for (const FieldModel& model : fieldLibrary()) {
        text += fmt::format("\n## {}\n\n`type = \"{}\"`. {}\n\n", model.title, model.name, model.description);
        text += "| Setting | Meaning | Default | Range | Normalized default |\n|---|---|---|---|---|\n";
        for (const FieldModel::Setting& setting : model.settings) {
            text += fmt::format("| `{}` | {}{} | {} | {} to {} | {} |\n", setting.name, setting.description,
                                setting.positive ? "; above 0" : "", setting.value.text, setting.min.text,
                                setting.max.text, setting.normalized.text);
        }
        text += fmt::format("\n```\n{}```\n\n{}\n", formulasInManual(model.formula), model.reference);
    }
    return text;
}

}  // namespace larmor
