#include "scene/key_manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scene/field_library.h"
#include "scene/keys.h"
#include "scene/writer.h"

namespace larmor {
namespace {

constexpr std::size_t mostChoicesListed = 24;

/// One key, as some kinds of its table declare it.
struct KeyRow {
    std::string name, cells;
    std::vector<std::string> kinds;
};

std::vector<std::string> choicesOf(const Key& key) {
    std::vector<std::string> choices = key.choices;
    std::erase_if(choices, [&](const std::string& name) {
        return name.empty() || (key.name == "type" && std::ranges::count(fieldLibrary(), name, &FieldModel::name) > 0);
    });
    return choices;
}

std::string valueOf(const Key& key) {
    if (std::holds_alternative<Section>(key.value)) return "a table";
    if (std::holds_alternative<Sections>(key.value)) return "tables";
    if (std::holds_alternative<bool*>(key.value) || std::holds_alternative<std::optional<bool>*>(key.value))
        return "true or false";
    if (std::holds_alternative<std::string*>(key.value)) return "text";
    if (std::holds_alternative<Count*>(key.value)) return "a whole number";
    if (std::holds_alternative<Words>(key.value)) {
        if (choicesOf(key).size() > mostChoicesListed) return key.isList() ? "names" : "a name";
        return fmt::format("{}`{}`", key.isList() ? "a list of " : "", fmt::join(choicesOf(key), "`, `"));
    }
    const auto* entries = std::get_if<Entries>(&key.value);
    const std::size_t size = entries != nullptr ? entries->open().size() : 0;
    const std::string count = size == 0   ? "a list"
                              : size == 1 ? ""
                                          : fmt::format("{}{} values", entries->oneForAll ? "1 or " : "", size);
    return key.unit.empty() ? count : count + (count.empty() ? "in " : ", in ") + key.unit;
}

std::string defaultOf(const Key& key) {
    if (key.required) return "required";
    const Written written = writtenOf(key);
    return written.kind >= Written::Table || written.text.empty() || written.text == "\"\"" ? ""
                                                                                            : "`" + written.text + "`";
}

/// A table's section of the manual, and those of the tables within it.
class TableManual {
public:
    explicit TableManual(std::string path) : path_(std::move(path)) {}

    std::string of(const KeyLister& list) {
        const KeyTable first = list();
        const auto selector = std::ranges::find(first.keys, true, &Key::selects);
        if (selector != first.keys.end()) {
            rows_.push_back({selector->name, cellsOf(*selector)});
            for (const std::string& kind : choicesOf(*selector)) {
                const auto index = std::size_t(std::ranges::find(selector->choices, kind) - selector->choices.begin());
                std::get<Words>(selector->value).set({index});
                add(list(), "`" + kind + "`");
            }
        } else {
            add(first, "");
            if (first.prepare && first.find("path") != nullptr) {
                first.prepare([](std::string_view key) { return key == "path"; });
                add(list(), "a `path`");
            }
        }
        return text();
    }

private:
    static std::string cellsOf(const Key& key) {
        std::string help = key.help;
        for (std::size_t i = 0; (i = help.find_first_of("|<*", i)) != std::string::npos; i += 2) help.insert(i, "\\");
        return fmt::format("{} | {} | {}", valueOf(key), defaultOf(key), help);
    }

    void add(const KeyTable& table, const std::string& kind) {
        ++kinds_;
        for (const Key& key : table.keys) {
            if (key.selects || !key.refusal.empty()) continue;
            const bool isNew = std::ranges::count(rows_, key.name, &KeyRow::name) == 0;
            // A file adds keys to a source, and changes the meaning of no other.
            const bool ofFile = kind == "a `path`";
            const std::string cells = cellsOf(key);
            const auto same = std::ranges::find_if(
                rows_, [&](const KeyRow& row) { return row.name == key.name && (ofFile || row.cells == cells); });
            (same != rows_.end() ? *same : rows_.emplace_back(key.name, cells)).kinds.push_back(kind);
            if (isNew) addWithin(key);
        }
    }

    void addWithin(const Key& key) {
        const std::string path = path_ + (path_.empty() ? "" : ".") + key.name;
        if (const auto* section = std::get_if<Section>(&key.value)) within_ += TableManual(path).of(section->keys);
        if (const auto* sections = std::get_if<Sections>(&key.value))
            within_ += TableManual(path + (sections->byName ? ".NAME" : ".N")).of(sections->add({"NAME"}).keys);
    }

    std::string text() const {
        const auto isOfSome = [&](const KeyRow& row) {
            return !row.kinds.empty() && row.kinds.size() < kinds_ && !row.kinds[0].empty();
        };
        const bool varies = std::ranges::any_of(rows_, isOfSome);
        std::string all =
            fmt::format("\n## {}\n\n| Key | Value | Default | Meaning |{}\n|---|---|---|---|{}\n",
                        path_.empty() ? "The top level" : path_, varies ? " Only with |" : "", varies ? "---|" : "");
        for (const KeyRow& row : rows_) {
            const std::string only = isOfSome(row) ? fmt::format("{}", fmt::join(row.kinds, ", ")) : "";
            all += fmt::format("| `{}` | {} |{}\n", row.name, row.cells, varies ? " " + only + " |" : "");
        }
        return all + within_;
    }

    std::string path_, within_;
    std::vector<KeyRow> rows_;
    std::size_t kinds_ = 0;
};

}  // namespace

std::string keyManual() {
    Scene scene;
    return "# Scene keys\n\n"
           "Every key of a [scene file](scene-file.md), as `larmor info --keys` prints them. A heading is the path "
           "that\n"
           "`--set` takes, where N counts from 0: `source.N` is a `[[source]]` of the file, and `--set "
           "source.0.count=100`\n"
           "changes the first.\n\n"
           "A number may carry a unit, or be a formula of the parameters. A bare number is in the unit shown, but "
           "energies\n"
           "and angles must carry one. A field's `type` may also be one of the [field models](field-models.md), which "
           "have\n"
           "keys of their own.\n" +
           TableManual("").of([&] { return keysOf(scene); });
}

}  // namespace larmor
