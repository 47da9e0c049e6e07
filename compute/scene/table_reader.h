#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace larmor {

/// Where a TOML value or key stands. One with no source came from --set.
Place placeOf(const toml::source_region& source, std::string key);

/// A number or a string.
Entry entryOf(const toml::node& node, const std::string& key);

/// A list of exactly `size` entries.
std::vector<Entry> entriesOf(const toml::node& node, const std::string& key, std::size_t size);

/// Typed access to one TOML table, with errors that give the place. Letter case does not matter in keys or choices.
class TableReader {
public:
    TableReader(const toml::node& node, std::string path);

    /// Refuses any other key.
    void allowOnly(const std::vector<std::string>& keys) const;

    const toml::table& table() const { return *table_; }
    const std::string& path() const { return path_; }
    std::string pathOf(std::string_view key) const;
    const toml::node* find(std::string_view key) const;
    const toml::node& require(std::string_view key) const;

    // Each of these leaves `value` alone if the key is missing.
    void read(std::string_view key, std::string& value) const;
    void read(std::string_view key, bool& value) const;
    void read(std::string_view key, Count& value) const;
    void read(std::string_view key, Count least, Count limit, Count& value) const;
    void read(std::string_view key, Entry& value) const;
    void read(std::string_view key, VectorEntry& value) const;

    void read(std::string_view key, std::size_t limit, std::vector<Entry>& list) const;

    template <class Choice>
    void read(std::string_view key, const std::vector<std::string>& names, Choice& value) const {
        if (find(key) != nullptr) value = Choice(choiceOf(key, names));
    }

    /// A list of choices, of which there are from `fewest` to `limit`.
    template <class Choice>
    std::vector<Choice> choices(std::string_view key, const std::vector<std::string>& names, std::size_t fewest,
                                std::size_t limit) const {
        std::vector<Entry> entries;
        read(key, limit, entries);
        if (entries.size() < fewest) entries = entriesOf(require(key), pathOf(key), fewest);
        std::vector<Choice> chosen(entries.size());
        for (std::size_t i = 0; i < entries.size(); ++i) chosen[i] = Choice(choiceOf(entries[i], names));
        return chosen;
    }

    /// The tables of [[key]].
    std::vector<TableReader> list(std::string_view key, std::size_t limit) const;

    std::size_t choiceOf(std::string_view key, const std::vector<std::string>& names) const;

    [[noreturn]] void fail(std::string_view key, const std::string& cause) const;

private:
    static std::size_t choiceOf(const Entry& entry, const std::vector<std::string>& names);

    const toml::table* table_;
    std::string path_;
};

}  // namespace larmor
