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

std::string valueOf(const Entry& entry) {
    const std::optional<double> number = plainNumber(entry.text);
    const bool readsBack = number && fmt::format("{}", *number) == entry.text && entry.text != "-0";
    return readsBack ? entry.text : quoteText(entry.text);
}

std::string inlineTable(const std::vector<std::string>& pairs) {
    return pairs.empty() ? "" : fmt::format("{{ {} }}", fmt::join(pairs, ", "));
}

/// A value, of whichever type its key has.
struct ValueWriter {
    const Key& key;

    Written written() const { return key.refusal.empty() ? std::visit(*this, key.value) : Written(); }

    static Written listOf(std::span<const Entry> entries) {
        Written list{.kind = Written::List};
        for (const Entry& entry : entries) list.parts.push_back({.text = valueOf(entry)});
        return withText(list);
    }

    static Written withText(Written list) {
        std::vector<std::string> items(list.parts.size());
        std::ranges::transform(list.parts, items.begin(), &Written::text);
        list.text = fmt::format("[{}]", fmt::join(items, ", "));
        return list;
    }

    Written operator()(const std::string* words) const { return {.text = quoteText(*words)}; }
    Written operator()(const bool* flag) const { return {.text = *flag ? "true" : "false"}; }
    Written operator()(const std::optional<bool>* flag) const { return *flag ? (*this)(&**flag) : Written(); }
    Written operator()(const Count* count) const { return {.text = std::to_string(*count)}; }
    Written operator()(const EntryList& list) const { return list.open().empty() ? Written() : listOf(list.open()); }

    Written operator()(const Entries& entries) const {
        const std::span<const Entry> values = entries.open();
        const bool alike = std::ranges::count(values, values.front()) == std::ssize(values);
        if (alike && values.front().text.empty()) return {};
        return values.size() == 1 || (alike && entries.oneForAll) ? Written{.text = valueOf(values.front())}
                                                                  : listOf(values);
    }

    Written operator()(const Words& words) const {
        std::vector<Entry> chosen;
        for (const std::size_t index : words.get()) chosen.push_back({key.choices.at(index)});
        return key.isList() ? listOf(chosen) : Written{.text = chosen.empty() ? "" : quoteText(chosen.front().text)};
    }

    Written operator()(const Section& section) const {
        const KeyTable table = section.keys(), usual = section.usual();
        Written all{.kind = Written::Table};
        for (const Key& own : table.keys) {
            const Key* blank = own.required || own.alwaysWritten ? nullptr : usual.find(own.name);
            Written& part = all.parts.emplace_back(ValueWriter{own}.written());
            part.name = own.name;
            part.selects = own.selects;
            part.isUsual = part.text.empty() ||
                           (blank != nullptr && part.text == std::visit(ValueWriter{*blank}, blank->value).text);
        }
        const std::vector<std::string> pairs = all.pairs();
        if (!table.shorthand.empty() && std::ssize(pairs) == 1 + std::ranges::count(table.keys, true, &Key::selects))
            all.shorthand = table.shorthand;
        all.text = all.shorthand.empty() ? inlineTable(pairs) : all.find(all.shorthand)->text;
        return all;
    }

    Written operator()(const Sections& sections) const {
        Written all{.kind = sections.byName ? Written::Table : Written::Tables};
        for (const auto& [name, section] : sections.list()) all.parts.emplace_back((*this)(section)).name = name;
        if (!sections.byName) return withText(all);
        all.text = inlineTable(all.pairs());
        return all;
    }
};

}  // namespace

std::string keyText(const std::string& name) {
    const bool bare =
        std::ranges::all_of(name, [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); });
    return bare ? name : quoteText(name);
}

const Written* Written::find(const std::string& key) const {
    const auto found = std::ranges::find(parts, key, &Written::name);
    return found == parts.end() ? nullptr : &*found;
}

std::vector<std::string> Written::pairs() const {
    std::vector<std::string> all;
    for (const Written& part : parts) {
        if (!part.isUsual) all.push_back(keyText(part.name) + " = " + part.text);
    }
    return all;
}

std::string Written::under(const std::string& heading) const {
    return pairs().empty() ? "" : fmt::format("\n[{}]\n{}\n", heading, fmt::join(pairs(), "\n"));
}

Written writtenOf(Scene scene) {
    return ValueWriter{{}}(sectionOf(scene));
}

Written writtenOf(const Key& key) {
    return ValueWriter{key}.written();
}

std::string writeScene(const Scene& scene) {
    Written top = writtenOf(scene);
    std::string tables;
    for (Written& part : top.parts) {
        if (part.kind == Written::Table) tables += part.under(part.name);
        for (const Written& item : part.kind == Written::Tables ? std::span(part.parts) : std::span<Written>())
            tables += item.under("[" + part.name + "]");
        part.isUsual |= part.kind >= Written::Table;
    }
    return fmt::format("format = {}\n{}\n{}", sceneFormat, fmt::join(top.pairs(), "\n"), tables);
}

Scene withPathsFrom(Scene scene, const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    changePaths(scene, [&](const std::string& file) {
        // A file near the scene is likely to travel with it.
        std::error_code ignored;
        const std::string near = relative(fs::path(file).parent_path(), absolute(path).parent_path(), ignored);
        if (near.empty() || near.starts_with("../../..")) return file;
        return (near / fs::path(file).filename()).lexically_normal().string();
    });
    return scene;
}

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    saveWholeFile(path, writeScene(withPathsFrom(scene, path)));
}

}  // namespace larmor
