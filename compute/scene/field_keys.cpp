#include <algorithm>

#include "scene/field_library.h"
#include "scene/file_keys.h"
#include "scene/keys.h"

namespace larmor {
namespace {

/// The typed kinds, then the library's models, then a file.
Key typeKeyOf(Field& field) {
    Key key{.name = "type",
            .help = "Uniform, a formula, a model of the library, or a file",
            .choices = fieldTypeNames,
            .limit = 1,
            .selects = true,
            .required = field.type != FieldType::File,
            .alwaysWritten = true};
    for (const FieldModel& model : fieldLibrary()) key.choices.push_back(model.name);
    key.choices.emplace_back("file");
    const std::size_t file = key.choices.size() - 1;
    const auto get = [&, file] {
        if (field.type != FieldType::Model)
            return std::vector{field.type == FieldType::File ? file : std::size_t(field.type)};
        return std::vector{fieldTypeNames.size() + std::size_t(&fieldModel(field.model) - fieldLibrary().data())};
    };
    const auto set = [&, file](const std::vector<std::size_t>& chosen) {
        field.type = chosen[0] == file ? FieldType::File : FieldType(std::min(chosen[0], fieldTypeNames.size()));
        field.model = field.type == FieldType::Model ? fieldLibrary()[chosen[0] - fieldTypeNames.size()].name : "";
    };
    key.value = Words{get, set};
    return key;
}

}  // namespace

std::vector<Key> formulaKeysOf(Field& field) {
    return {choiceKey({.name = "coordinates",
                       .help = "Cylindrical formulas may use r and phi; spherical ones r, theta and phi",
                       .choices = coordinatesNames},
                      field.coordinates),
            {.name = "define",
             .value = EntryList{[&]() -> auto& { return field.definitions; }},
             .help = "Named parts, as in s = x^2 + y^2",
             .limit = definitionLimit},
            {"E", entries(field.electric), "The electric field", "V/m"},
            {"B", entries(field.magnetic), "The magnetic field", "T"},
            {"g", entries(field.gravity), "The acceleration of gravity", "m/s²"},
            {"phi", entries(field.potential), "The electric potential. It adds −∇φ to E", "V"},
            {"A", entries(field.vectorPotential), "The vector potential. It adds ∇×A to B, and −∂A/∂t to E", "T m"}};
}

static KeyTable keysOf(Repeat& repeat) {
    return {{{"count", entries(repeat.count), "How many there are in all"},
             {"step", entries(repeat.step), "From each to the next", "m"}}};
}

KeyTable keysOf(Field& field) {
    KeyTable table{.keys = {typeKeyOf(field)}, .prepare = [&](const auto& isGiven) {
                       if (isGiven("path")) field.type = FieldType::File;
                   }};
    if (field.type == FieldType::File) {
        table.add(keysOf(field.file, fieldFileKeys()));
    } else if (field.type == FieldType::Model) {
        for (const FieldModel::Setting& setting : fieldModel(field.model).settings) {
            const Entries value{.open = [&] { return std::span(&field.settings[setting.name], 1); }, .sparse = true};
            table.add({{setting.name, value, setting.description, setting.unit}});
        }
    } else {
        table.add(formulaKeysOf(field));
    }
    table.add({{"center", entries(field.center), "Where the field's own origin lies", "m"},
               {"rotation", entries(field.rotation), "Angles about x, then y, then z", "deg"},
               {"repeat", sectionOf(field.repeat), "Copies of it in a row, which cost little more than one"}});
    for (Key& key : std::span(table.keys).subspan(1)) {
        if (field.type == FieldType::Uniform && key.name != "E" && key.name != "B" && key.name != "g")
            key.refusal = "a uniform field has no such key; set type = \"formula\"";
    }
    return table.add({{"induced", &field.induced, "Whether a B that changes in time brings its E"},
                      {"name", &field.name, "For the window's list"},
                      {"visible", &field.visible, "Whether its coils, flux surfaces or edges are drawn"},
                      {"enabled", &field.enabled, "If false, it adds no field"}});
}

}  // namespace larmor
