#include "scene/key_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "support/text.h"

namespace larmor {
namespace {

/// A value with no source came from --set.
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

std::string pathOf(const std::string& table, std::string_view key) {
    return table.empty() ? std::string(key) : fmt::format("{}.{}", table, key);
}

const toml::node* valueIn(const toml::table& table, std::string_view key) {
    for (const auto& [name, node] : table) {
        if (equalIgnoringCase(name.str(), key)) return &node;
    }
    return nullptr;
}

const toml::table& asTable(const toml::node& node, const std::string& path) {
    if (!node.is_table()) throw InputError(placeOf(node.source(), path), "expected a table of keys and values");
    return *node.as_table();
}

std::size_t choiceOf(const Entry& entry, const std::vector<std::string>& names) {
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

/// Reads one value, of whichever type its key has.
struct ValueReader {
    const Key& key;
    const toml::node& node;
    std::string path;

    [[noreturn]] void fail(const std::string& cause) const { throw InputError(placeOf(node.source(), path), cause); }

    void read() const { std::visit(*this, key.value); }

    void operator()(std::string* text) const {
        if (!node.is_string()) fail("expected text in quotation marks");
        *text = node.as_string()->get();
    }

    void operator()(bool* flag) const {
        if (!node.is_boolean()) fail("expected true or false, with no quotation marks");
        *flag = node.as_boolean()->get();
    }

    void operator()(std::optional<bool>* flag) const { (*this)(&flag->emplace()); }

    void operator()(Count* count) const {
        const toml::value<double> quoted(plainNumber(node.value_or("")).value_or(-1));
        const std::optional<std::int64_t> whole = (node.is_number() ? node : quoted).value<std::int64_t>();
        if (!whole || *whole < 0) fail("expected a whole number, 0 or more");
        if (*whole > key.limit) fail("this is past the limit of " + withSeparators(key.limit));
        if (*whole < key.least) fail("this must be at least " + withSeparators(key.least));
        *count = *whole;
    }

    void operator()(const Entries& entries) const {
        const std::span<Entry> values = entries.open();
        if (values.size() == 1 || (entries.oneForAll && !node.is_array())) {
            std::ranges::fill(values, entryOf(node, path));
        } else {
            std::ranges::move(entriesOf(node, path, values.size()), values.begin());
        }
    }

    void operator()(const EntryList& entries) const { entries.open() = list(); }

    void operator()(const Words& words) const {
        std::vector<Entry> typed = key.isList() ? list() : std::vector<Entry>{{"", placeOf(node.source(), path)}};
        if (!key.isList()) (*this)(&typed[0].text);
        for (const auto& [other, usual] : key.spellings) {
            if (equalIgnoringCase(typed[0].text, other)) typed[0].text = usual;
        }
        std::vector<std::size_t> chosen(typed.size());
        std::ranges::transform(typed, chosen.begin(), [&](const Entry& word) { return choiceOf(word, key.choices); });
        words.set(chosen);
        if (words.place) words.place() = typed[0].place;
    }

    void operator()(const Section& section) const {
        const KeyTable table = section.keys();
        if (node.is_table() || table.shorthand.empty()) return readKeys(node, section.keys, path);
        ValueReader{*table.find(table.shorthand), node, path}.read();
    }

    void operator()(const Sections& sections) const {
        std::vector<std::pair<Entry, const toml::node*>> items;
        if (sections.byName) {
            for (const auto& [name, value] : asTable(node, path))
                items.emplace_back(Entry{std::string(name.str()), placeOf(name.source(), pathOf(path, name.str()))},
                                   &value);
            // toml++ sorts keys by name; sliders stand in the order of the file.
            std::ranges::stable_sort(
                items, {}, [](const auto& item) { return std::tuple(item.first.place.line, item.first.place.column); });
        } else if (const toml::array* array = node.as_array()) {
            for (const toml::node& item : *array) items.emplace_back(Entry{std::to_string(items.size())}, &item);
        } else {
            items.emplace_back(Entry{"0"}, &node);
        }
        checkLength(std::ssize(items));
        if (std::ssize(items) < key.least) fail(fmt::format("there must be at least {} of these", key.least));
        for (const auto& [name, item] : items) ValueReader{key, *item, pathOf(path, name.text)}(sections.add(name));
    }

    void checkLength(Count length) const {
        if (length > key.limit) fail(fmt::format("there are more of these than the limit of {}", key.limit));
    }

    /// One value stands for a list of one.
    std::vector<Entry> list() const {
        const toml::array* items = node.as_array();
        const Count length = items == nullptr ? 1 : std::ssize(*items);
        checkLength(length);
        return items == nullptr && key.least <= 1 ? std::vector{entryOf(node, path)}
                                                  : entriesOf(node, path, std::max(length, key.least));
    }
};

class TableReader {
public:
    TableReader(const toml::node& node, const std::string& path) : table_(asTable(node, path)), path_(path) {}

    void read(const KeyLister& list) const {
        KeyTable known = list();
        if (known.place != nullptr) *known.place = placeOf(table_.source(), path_);
        if (known.prepare) known.prepare([&](std::string_view key) { return valueIn(table_, key) != nullptr; });
        for (const Key& key : list().keys) {
            if (key.selects && key.refusal.empty()) readSelector(key);
        }
        known = list();
        for (const Key& key : known.keys) {
            if (!key.refusal.empty() && valueIn(table_, key.name) != nullptr) fail(key.name, key.refusal);
        }
        refuseUnknown(known);
        for (const Key& key : known.keys) {
            if (!key.selects || !key.refusal.empty()) readKey(key);
        }
        for (const Key& key : list().keys) {
            if (!key.lack.empty()) fail(key.name, "this key is missing: " + key.lack);
        }
    }

private:
    [[noreturn]] void fail(const std::string& key, const std::string& cause) const {
        const toml::node* node = valueIn(table_, key);
        throw InputError(placeOf((node != nullptr ? *node : table_).source(), pathOf(path_, key)), cause);
    }

    [[noreturn]] void failUnknown(const toml::key& typed, const std::string& nearest) const {
        throw InputError(placeOf(typed.source(), pathOf(path_, typed.str())),
                         fmt::format("unknown key; the nearest known one is '{}'", nearest));
    }

    /// Without it the other keys are unknown, but for a misspelling of itself.
    void readSelector(const Key& key) const {
        for (const auto& [typed, node] : table_) {
            if (key.required && valueIn(table_, key.name) == nullptr && !suggestion(typed.str(), {key.name}).empty())
                failUnknown(typed, key.name);
        }
        readKey(key);
    }

    void refuseUnknown(const KeyTable& known) const {
        std::vector<std::string> names(known.keys.size());
        std::ranges::transform(known.keys, names.begin(), &Key::name);
        for (const auto& [typed, node] : table_) {
            if (known.find(typed.str()) == nullptr) failUnknown(typed, nearestName(typed.str(), names));
            if (valueIn(table_, typed.str()) != &node)
                throw InputError(placeOf(typed.source(), pathOf(path_, typed.str())),
                                 "this key is given twice, in different letter case");
        }
    }

    void readKey(const Key& key) const {
        if (const toml::node* node = valueIn(table_, key.name))
            return ValueReader{key, *node, pathOf(path_, key.name)}.read();
        if (key.required) fail(key.name, "this key is missing");
        // A default may be wrong beside the keys that are given.
        if (const auto* entries = std::get_if<Entries>(&key.value); entries != nullptr && !entries->sparse) {
            for (Entry& entry : entries->open()) entry.place = placeOf(table_.source(), pathOf(path_, key.name));
        }
    }

    const toml::table& table_;
    const std::string& path_;
};

}  // namespace

void readKeys(const toml::node& table, const KeyLister& list, const std::string& path) {
    TableReader(table, path).read(list);
}

}  // namespace larmor
