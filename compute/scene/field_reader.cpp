#include "scene/field_reader.h"

#include <fmt/format.h>

#include "scene/field_library.h"
#include "support/text.h"

namespace larmor {

void readFormulas(const TableReader& table, Field& field) {
    table.read("coordinates", coordinatesNames, field.coordinates);
    table.read("define", definitionLimit, field.definitions);
    table.read("E", field.electric);
    table.read("B", field.magnetic);
    table.read("g", field.gravity);
    table.read("phi", field.potential);
    table.read("A", field.vectorPotential);
}

FileKeys readFileKeys(const TableReader& table, const std::vector<FileKey>& known, std::vector<std::string> keys) {
    for (const FileKey& key : known) keys.push_back(key.name);
    table.allowOnly(keys);
    table.require("path");
    FileKeys values;
    for (const FileKey& key : known) {
        const toml::node* node = table.find(key.name);
        if (node == nullptr) continue;
        std::vector<Entry>& entries = values[key.name];
        if (key.size == 0) {
            table.read(key.name, coilGroupLimit, entries);
        } else {
            entries = key.size == 1 ? std::vector{entryOf(*node, table.pathOf(key.name))}
                                    : entriesOf(*node, table.pathOf(key.name), key.size);
        }
        if (!key.choices.empty()) entries.front().text = key.choices[table.choiceOf(key.name, key.choices)];
    }
    return values;
}

Field readField(const TableReader& table) {
    Field field;
    std::vector<std::string> types = fieldTypeNames;
    for (const FieldModel& model : fieldLibrary()) types.push_back(model.name);
    types.emplace_back("file");
    std::size_t type = table.find("path") != nullptr ? types.size() - 1 : std::size_t(FieldType::Formula);
    table.read("type", types, type);
    if (type == types.size() - 1) {
        field = {.type = FieldType::File,
                 .file = readFileKeys(table, fieldFileKeys(), {"type", "center", "rotation", "visible"})};
        table.read("visible", field.visible);
    } else if (type < fieldTypeNames.size()) {
        field.type = FieldType(type);
        const std::vector<std::string> ofFormulas{"phi", "A", "define", "coordinates", "center", "rotation"};
        std::vector<std::string> keys{"type", "E", "B", "g"};
        keys.insert(keys.end(), ofFormulas.begin(), ofFormulas.end());
        table.allowOnly(keys);
        table.require("type");
        for (const std::string& key : ofFormulas) {
            if (field.type == FieldType::Uniform && table.find(key) != nullptr)
                table.fail(key, "a uniform field has no such key; set type = \"formula\"");
        }
        readFormulas(table, field);
    } else {
        const FieldModel& model = fieldLibrary()[type - fieldTypeNames.size()];
        field = {.type = FieldType::Model, .model = model.name};
        std::vector<std::string> keys{"type", "center", "rotation"};
        for (const FieldModel::Setting& setting : model.settings) {
            keys.push_back(setting.name);
            if (table.find(setting.name) != nullptr) table.read(setting.name, field.settings[setting.name]);
        }
        table.allowOnly(keys);
    }
    table.read("center", field.center);
    table.read("rotation", field.rotation);
    return field;
}

}  // namespace larmor
