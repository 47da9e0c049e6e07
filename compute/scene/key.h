#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "kernel/math/portable.h"
#include "scene/entry.h"

// A key of the scene file is declared once, in a `keysOf` function, which ties it to its place in a Scene. The reader,
// the writer, --set and the window's controls all follow those. A key's default is what its struct starts with.
namespace larmor {

struct KeyTable;
using KeyLister = std::function<KeyTable()>;

/// A fixed number of numbers or formulas.
struct Entries {
    std::function<std::span<Entry>()> open;
    bool oneForAll = false;  ///< several that are alike may be written as one
    bool sparse = false;     ///< they are made only when opened, so open them only to change them
};

/// Any number of them, up to the key's limit.
struct EntryList {
    std::function<std::vector<Entry>&()> open;
};

/// One of the key's choices or, if its limit is above 1, a list of them.
struct Words {
    std::function<std::vector<std::size_t>()> get;
    std::function<void(const std::vector<std::size_t>&)> set;
    std::function<Place&()> place;  ///< may be missing; once set, it is told where the word stands
};

/// A table of further keys. `usual` lists those of one that has been left alone.
struct Section {
    KeyLister keys, usual;
};

/// Tables that are known by their number or, if `byName`, by names of the user's.
struct Sections {
    std::function<std::vector<std::pair<std::string, Section>>()> list;
    std::function<Section(const Entry& name)> add;
    bool byName = false;
    std::function<void(std::size_t)> remove, duplicate;  ///< of those with numbers; a copy goes last
};

struct Key {
    using Value =
        std::variant<std::string*, bool*, std::optional<bool>*, Count*, Entries, EntryList, Words, Section, Sections>;

    std::string name;
    Value value;
    std::string help;
    std::string unit;  ///< of a bare number, in an SI scene. Energies and angles must carry one, and this is an example
    std::vector<std::string> choices;
    std::vector<std::pair<std::string, std::string>> spellings;  ///< another of a choice, and that choice
    Count least = 0;  ///< like the limit: of a whole number, or of the items in a list
    Count limit = std::numeric_limits<Count>::max();
    bool selects = false;  ///< it decides which other keys there are
    bool required = false;
    bool alwaysWritten = false;
    std::string replaces;  ///< a key that --set removes when it sets this one
    std::string refusal;   ///< if not empty, why the key cannot be given here
    std::string lack;      ///< if not empty, why the key is needed, as the others stand

    bool isList() const { return limit > 1; }
};

struct KeyTable {
    std::vector<Key> keys;
    std::string shorthand;  ///< if this key is the only one to write, its value may stand for the table
    /// Before reading, sets the defaults that depend on which keys are given.
    std::function<void(const std::function<bool(std::string_view key)>& isGiven)> prepare;
    Place* place = nullptr;  ///< is told where the table stands

    /// Null if there is none.
    const Key* find(std::string_view name) const;

    KeyTable& add(std::vector<Key> more);
};

/// Follows a path such as "source.0.position.radius". Throws if it leads nowhere.
Key keyAt(const KeyTable& top, std::string_view path);

// These make a key's value.

Entries entries(std::span<Entry> values);
inline Entries entries(Entry& value) {
    return entries({&value, 1});
}

template <class Choice>
Key choiceKey(Key key, Choice& choice) {
    key.limit = 1;
    key.value = Words{[&] { return std::vector{std::size_t(choice)}; },
                      [&](const auto& chosen) { choice = Choice(chosen[0]); }};
    return key;
}

/// The first choice stands for none.
template <class Choice>
Key choiceKey(Key key, std::optional<Choice>& choice) {
    key.limit = 1;
    key.value = Words{
        [&] { return std::vector{choice ? std::size_t(*choice) + 1 : 0}; },
        [&](const auto& chosen) { choice = chosen[0] > 0 ? std::optional(Choice(chosen[0] - 1)) : std::nullopt; }};
    return key;
}

/// A choice that is kept as its word, which is empty until one is made.
Key wordKey(Key key, std::string& word);

template <class Owner>
Section sectionOf(Owner& owner) {
    return {[&] { return keysOf(owner); }, [blank = std::make_shared<Owner>()] { return keysOf(*blank); }};
}

template <class Owner>
Sections sectionsOf(std::vector<Owner>& owners) {
    const auto list = [&] {
        std::vector<std::pair<std::string, Section>> all;
        all.reserve(owners.size());
        for (Owner& owner : owners) all.emplace_back(std::to_string(all.size()), sectionOf(owner));
        return all;
    };
    return {.list = list,
            .add = [&](const Entry& /*name*/) { return sectionOf(owners.emplace_back()); },
            .remove = [&](std::size_t index) { owners.erase(owners.begin() + std::ptrdiff_t(index)); },
            .duplicate = [&](std::size_t index) { owners.push_back(owners[index]); }};
}

}  // namespace larmor
