#include "scene/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "scene/file_keys.h"
#include "scene/keys.h"
#include "support/output_file.h"
#include "support/text.h"

// toml++ would sort the keys and unfold the inline tables, so it only quotes the strings here.
namespace larmor {
namespace {

std::string quoteText(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string keyOf(const std::string& name) {
    const bool bare =
        std::ranges::all_of(name, [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); });
    return bare ? name : quoteText(name);
}

std::string valueOf(const Entry& entry) {
    const std::optional<double> number = plainNumber(entry.text);
    const bool readsBack = number && fmt::format("{}", *number) == entry.text && entry.text != "-0";
    return readsBack ? entry.text : quoteText(entry.text);
}

std::string listOf(std::span<const Entry> entries) {
    std::vector<std::string> values(entries.size());
    std::ranges::transform(entries, values.begin(), valueOf);
    return fmt::format("[{}]", fmt::join(values, ", "));
}

using Pairs = std::vector<std::string>;

Pairs pairsOf(const Section& section);
Pairs pairsOf(const Sections& sections);

std::string inlineTable(const Pairs& pairs) {
    return pairs.empty() ? "" : fmt::format("{{ {} }}", fmt::join(pairs, ", "));
}

/// The text of a value, of whichever type its key has. Empty if it has none.
struct ValueWriter {
    const Key& key;

    std::string text() const { return key.refusal.empty() ? std::visit(*this, key.value) : ""; }

    std::string operator()(const std::string* words) const { return quoteText(*words); }
    std::string operator()(const bool* flag) const { return *flag ? "true" : "false"; }
    std::string operator()(const std::optional<bool>* flag) const { return *flag ? (*this)(&**flag) : ""; }
    std::string operator()(const Count* count) const { return std::to_string(*count); }
    std::string operator()(const EntryList& list) const { return list.open().empty() ? "" : listOf(list.open()); }

    std::string operator()(const Entries& entries) const {
        const std::span<const Entry> values = entries.open();
        const bool alike = std::ranges::count(values, values.front()) == std::ssize(values);
        if (alike && values.front().text.empty()) return "";
        return values.size() == 1 || (alike && entries.oneForAll) ? valueOf(values.front()) : listOf(values);
    }

    std::string operator()(const Words& words) const {
        std::vector<Entry> chosen;
        for (const std::size_t index : words.get()) chosen.push_back({key.choices.at(index)});
        return key.isList() ? listOf(chosen) : chosen.empty() ? "" : quoteText(chosen.front().text);
    }

    std::string operator()(const Section& section) const {
        const KeyTable table = section.keys();
        const Pairs pairs = pairsOf(section);
        const bool isShort =
            !table.shorthand.empty() && std::ssize(pairs) == 1 + std::ranges::count(table.keys, true, &Key::selects);
        return isShort ? ValueWriter{*table.find(table.shorthand)}.text() : inlineTable(pairs);
    }

    std::string operator()(const Sections& sections) const {
        if (sections.byName) return inlineTable(pairsOf(sections));
        std::vector<std::string> items;
        for (const auto& item : sections.list()) items.push_back((*this)(item.second));
        return fmt::format("[{}]", fmt::join(items, ", "));
    }
};

/// Leaves out what has its default.
Pairs pairsOf(const Section& section) {
    const KeyTable usual = section.usual();
    Pairs pairs;
    for (const Key& key : section.keys().keys) {
        const Key* blank = key.required || key.alwaysWritten ? nullptr : usual.find(key.name);
        const std::string text = ValueWriter{key}.text();
        if (!text.empty() && (blank == nullptr || text != ValueWriter{*blank}.text()))
            pairs.push_back(key.name + " = " + text);
    }
    return pairs;
}

Pairs pairsOf(const Sections& sections) {
    Pairs pairs;
    for (const auto& [name, section] : sections.list()) pairs.push_back(keyOf(name) + " = " + ValueWriter{{}}(section));
    return pairs;
}

std::string underHeading(const std::string& heading, const Pairs& pairs) {
    return pairs.empty() ? "" : fmt::format("\n[{}]\n{}\n", heading, fmt::join(pairs, "\n"));
}

}  // namespace

std::string writeScene(const Scene& scene) {
    Scene copy = scene;  // keys are tied to a scene that can change
    Section top = sectionOf(copy);
    KeyTable plain;
    std::string tables;
    for (const Key& key : top.keys().keys) {
        const auto* several = std::get_if<Sections>(&key.value);
        if (const auto* one = std::get_if<Section>(&key.value)) {
            tables += underHeading(key.name, pairsOf(*one));
        } else if (several == nullptr) {
            plain.add({key});
        } else if (several->byName) {
            tables += underHeading(key.name, pairsOf(*several));
        } else {
            for (const auto& item : several->list()) tables += underHeading("[" + key.name + "]", pairsOf(item.second));
        }
    }
    top.keys = [&] { return plain; };
    return fmt::format("format = {}\n{}\n{}", sceneFormat, fmt::join(pairsOf(top), "\n"), tables);
}

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    Scene portable = scene;
    changePaths(portable, [&](const std::string& file) {
        // A file near the scene is likely to travel with it.
        std::error_code ignored;
        const std::string near = relative(fs::path(file).parent_path(), absolute(path).parent_path(), ignored);
        if (near.empty() || near.starts_with("../../..")) return file;
        return (near / fs::path(file).filename()).lexically_normal().string();
    });
    saveWholeFile(path, writeScene(portable));
}

}  // namespace larmor
