#include "scene/table_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.h"

namespace larmor {

Place placeOf(const toml::source_region& source, std::string key) {
    if (!source.path) return {"--set", 0, 0, std::move(key)};
    return {*source.path, int(source.begin.line), int(source.begin.column), std::move(key)};
}

Entry entryOf(const toml::node& node, const std::string& key) {
    Place place = placeOf(node.source(), key);
    if (const auto* text = node.as_string()) {
        if (text->get().empty()) throw InputError(place, "this is empty");
        ++place.column;  // past the quotation mark
        return {text->get(), place};
    }
    if (const auto* whole = node.as_integer()) return {fmt::format("{}", whole->get()), place};
    const auto* real = node.as_floating_point();
    if (real == nullptr) throw InputError(place, "expected a number, or a string with a unit or a formula");
    if (!std::isfinite(real->get())) throw InputError(place, "this must be a finite number");
    return {fmt::format("{}", real->get()), place};
}

std::vector<Entry> entriesOf(const toml::node& node, const std::string& key, std::size_t size) {
    const toml::array* list = node.as_array();
    if (list == nullptr || list->size() != size) {
        throw InputError(placeOf(node.source(), key),
                         fmt::format("expected a list of {} values in square brackets{}", size,
                                     list == nullptr ? "" : fmt::format(", not {}", list->size())));
    }
    std::vector<Entry> entries(size);
    for (std::size_t i = 0; i < size; ++i) entries[i] = entryOf((*list)[i], fmt::format("{}.{}", key, i));
    return entries;
}

TableReader::TableReader(const toml::node& node, std::string path) : table_(node.as_table()), path_(std::move(path)) {
    if (table_ == nullptr) throw InputError(placeOf(node.source(), path_), "expected a table of keys and values");
}

void TableReader::allowOnly(const std::vector<std::string>& keys) const {
    for (const auto& [key, node] : *table_) {
        const Place place = placeOf(key.source(), pathOf(key.str()));
        const std::string nearest = nearestName(key.str(), keys);
        if (!equalIgnoringCase(nearest, key.str())) {
            throw InputError(place, fmt::format("unknown key; the nearest known one is '{}'", nearest));
        }
        if (find(nearest) != &node) throw InputError(place, "this key is given twice, in different letter case");
    }
}

std::string TableReader::pathOf(std::string_view key) const {
    return path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
}

const toml::node* TableReader::find(std::string_view key) const {
    for (const auto& [name, node] : *table_) {
        if (equalIgnoringCase(name.str(), key)) return &node;
    }
    return nullptr;
}

const toml::node& TableReader::require(std::string_view key) const {
    if (find(key) == nullptr) fail(key, "this key is missing");
    return *find(key);
}

void TableReader::read(std::string_view key, std::string& value) const {
    if (const toml::node* node = find(key)) {
        if (!node->is_string()) fail(key, "expected text in quotation marks");
        value = node->as_string()->get();
    }
}

void TableReader::read(std::string_view key, bool& value) const {
    if (const toml::node* node = find(key)) {
        if (!node->is_boolean()) fail(key, "expected true or false, with no quotation marks");
        value = node->as_boolean()->get();
    }
}

void TableReader::read(std::string_view key, Count& value) const {
    if (const toml::node* node = find(key)) {
        const toml::value<double> quoted(plainNumber(node->value_or("")).value_or(-1));
        const std::optional<std::int64_t> whole = (node->is_number() ? *node : quoted).value<std::int64_t>();
        if (!whole || *whole < 0) fail(key, "expected a whole number, 0 or more");
        value = *whole;
    }
}

void TableReader::read(std::string_view key, Count least, Count limit, Count& value) const {
    read(key, value);
    if (value > limit) fail(key, "this is past the limit of " + withSeparators(limit));
    if (value < least) fail(key, "this must be at least " + withSeparators(least));
}

void TableReader::read(std::string_view key, Entry& value) const {
    if (const toml::node* node = find(key)) value = entryOf(*node, pathOf(key));
}

void TableReader::read(std::string_view key, VectorEntry& value) const {
    if (const toml::node* node = find(key)) std::ranges::move(entriesOf(*node, pathOf(key), 3), value.begin());
}

void TableReader::read(std::string_view key, std::size_t limit, std::vector<Entry>& list) const {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    const toml::array* items = node->as_array();
    if (items != nullptr && items->size() > limit)
        fail(key, fmt::format("there are more of these than the limit of {}", limit));
    list = items == nullptr ? std::vector{entryOf(*node, pathOf(key))} : entriesOf(*node, pathOf(key), items->size());
}

std::vector<TableReader> TableReader::list(std::string_view key, std::size_t limit) const {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    const toml::array* items = node->as_array();
    if (items == nullptr) return {TableReader(*node, pathOf(key) + ".0")};
    if (items->size() > limit) fail(key, fmt::format("there are more of these than the limit of {}", limit));
    std::vector<TableReader> tables;
    for (const toml::node& item : *items) tables.emplace_back(item, fmt::format("{}.{}", pathOf(key), tables.size()));
    return tables;
}

void TableReader::fail(std::string_view key, const std::string& cause) const {
    const toml::node* node = find(key);
    throw InputError(placeOf((node != nullptr ? node : table_)->source(), pathOf(key)), cause);
}

std::size_t TableReader::choiceOf(std::string_view key, const std::vector<std::string>& names) const {
    std::string text;
    read(key, text);
    return choiceOf({text, placeOf(find(key)->source(), pathOf(key))}, names);
}

std::size_t TableReader::choiceOf(const Entry& entry, const std::vector<std::string>& names) {
    // People join words with a hyphen, an underscore or a space.
    std::string text = entry.text;
    const auto same = [&](std::string name) {
        for (std::string* words : {&name, &text})
            std::ranges::replace_if(*words, [](char c) { return c == '_' || c == ' '; }, '-');
        return equalIgnoringCase(name, text);
    };
    const auto found = std::ranges::find_if(names, same);
    if (found == names.end())
        throw InputError(entry.place, fmt::format("expected {}, not '{}'", listAlternatives(names), entry.text));
    return found - names.begin();
}

}  // namespace larmor
