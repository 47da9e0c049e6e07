#include "scene/overrides.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "scene/keys.h"
#include "support/error.h"
#include "support/input_file.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr std::size_t deepestKey = 8;

/// A table whose one key is "value".
toml::table parseValue(std::string_view text) {
    try {
        toml::table parsed = toml::parse(fmt::format("value = {}", text));
        if (parsed.size() == 1) return parsed;
    } catch (const toml::parse_error& error) {
        if (text.starts_with('[') || text.starts_with('{')) throw InputError(std::string(error.description()));
    }
    return toml::table{{"value", text}};
}

/// The spelling of `key` that the table already uses.
std::string spellingIn(const toml::table& table, std::string_view key) {
    for (const auto& entry : table) {
        if (equalIgnoringCase(entry.first.str(), key)) return std::string(entry.first.str());
    }
    return std::string(key);
}

std::size_t indexIn(const toml::array& list, std::string_view part) {
    const double index = plainNumber(part).value_or(-1);
    if (index < 0 || index >= double(list.size()) || index != double(std::size_t(index))) {
        throw InputError(fmt::format("'{}' is not in this list, which has {}, numbered from 0; LIST+=ITEM adds one",
                                     part, counted(std::ssize(list), "item")));
    }
    return std::size_t(index);
}

[[noreturn]] void failUnknownParameter(const toml::table& parameters) {
    std::vector<std::string> names;
    for (const auto& entry : parameters) names.emplace_back(entry.first.str());
    throw InputError(names.empty() ? "this scene has no parameters"
                                   : "unknown parameter; expected " + listAlternatives(names));
}

void append(toml::table& table, const std::string& key, const toml::node& item) {
    if (toml::table* only = table[key].as_table()) {
        toml::array list;
        list.push_back(std::move(*only));  // [source], written for [[source]]
        table.insert_or_assign(key, std::move(list));
    }
    toml::array* list = table.insert(key, toml::array{}).first->second.as_array();
    if (list == nullptr) throw InputError("this is one value, and no list");
    list->push_back(item);
}

void assign(toml::table& scene, const std::vector<std::string>& parts, const toml::node& value, bool appends) {
    const bool isParameter = equalIgnoringCase(parts[0], "parameters");
    toml::node* node = &scene;
    for (std::size_t depth = 0; depth < parts.size(); ++depth) {
        const bool last = depth + 1 == parts.size();
        if (toml::array* list = node->as_array()) {
            const std::size_t index = indexIn(*list, parts[depth]);
            if (last && appends) throw InputError("this is one item, and no list");
            if (last) list->replace(list->begin() + std::ptrdiff_t(index), value);
            node = list->get(index);
            continue;
        }
        toml::table* table = node->as_table();
        if (table == nullptr)
            throw InputError(fmt::format("{} is one value, with no keys of its own", parts[depth - 1]));
        if (depth == 1 && parts[1] == "0" && !last && !table->empty()) continue;  // [source], written for [[source]]
        const bool isName = isParameter && depth == 1;
        if (isName && !table->contains(parts[depth])) failUnknownParameter(*table);
        std::string key = isName ? parts[depth] : spellingIn(*table, parts[depth]);
        if (last && isName && !value.is_table() && (*table)[key].is_table()) {
            table = (*table)[key].as_table();  // keep the slider's range
            key = spellingIn(*table, "value");
        }
        if (last && appends) {
            append(*table, key, value);
        } else if (last) {
            table->insert_or_assign(key, value);
        } else {
            node = &table->insert(key, toml::table{}).first->second;
        }
    }
}

/// Setting one of two keys that exclude each other removes the other.
void removeRivals(toml::table& scene, const std::vector<std::string>& parts) {
    Scene blank;
    const KeyTable top = keysOf(blank);
    const Key* outer = top.find(parts[0]);
    const Section* section = outer != nullptr && parts.size() == 2 ? std::get_if<Section>(&outer->value) : nullptr;
    toml::table* table = scene[spellingIn(scene, parts[0])].as_table();
    if (section == nullptr || table == nullptr) return;
    const KeyTable inner = section->keys();
    if (const Key* key = inner.find(parts[1]); key != nullptr && !key->replaces.empty())
        table->erase(spellingIn(*table, key->replaces));
}

}  // namespace

void applyOverride(toml::table& scene, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string_view left = trimmed(assignment.substr(0, equals));
    const bool appends = left.ends_with('+');
    const std::string key(trimmed(left.substr(0, left.size() - std::size_t(appends))));
    try {
        if (equals == std::string_view::npos || key.empty()) throw InputError("expected KEY=VALUE, as in run.dt=1e-3");
        if (!isUtf8(assignment)) throw InputError("this is not UTF-8, so a saved scene could not hold it");
        const std::vector<std::string> parts = splitAt(key, '.');
        if (parts.size() > deepestKey) throw InputError("no key of a scene has so many parts");
        if (key != "c" && scene["parameters"][key]) throw InputError("this is a parameter; write parameters." + key);
        const toml::table parsed = parseValue(trimmed(assignment.substr(equals + 1)));
        assign(scene, parts, *parsed.get("value"), appends);
        removeRivals(scene, parts);
    } catch (const InputError& error) {
        throw InputError({"--set", 0, 0, key}, error.cause());
    }
}

}  // namespace larmor
