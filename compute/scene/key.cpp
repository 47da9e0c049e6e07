#include "scene/key.h"

#include <algorithm>

#include "support/text.h"

namespace larmor {

const Key* KeyTable::find(std::string_view name) const {
    const auto found = std::ranges::find_if(keys, [&](const Key& key) { return equalIgnoringCase(key.name, name); });
    return found == keys.end() ? nullptr : &*found;
}

KeyTable& KeyTable::add(std::vector<Key> more) {
    std::ranges::move(more, std::back_inserter(keys));
    return *this;
}

Key keyAt(const KeyTable& top, std::string_view path) {
    const auto takePart = [&] {
        const std::string_view part = path.substr(0, path.find('.'));
        path.remove_prefix(std::min(part.size() + 1, path.size()));
        return part;
    };
    const std::string_view name = takePart();
    if (const Key* key = top.find(name)) {
        if (path.empty()) return *key;
        if (const auto* section = std::get_if<Section>(&key->value)) return keyAt(section->keys(), path);
        if (const auto* sections = std::get_if<Sections>(&key->value)) {
            for (const std::string_view item = takePart(); const auto& [own, section] : sections->list()) {
                if (own == item) return keyAt(section.keys(), path);
            }
        }
    }
    throw InputError("the scene has no such key as " + std::string(name));
}

Key wordKey(Key key, std::string& word) {
    const auto get = [&, choices = key.choices] {
        return word.empty() ? std::vector<std::size_t>()
                            : std::vector<std::size_t>(1, std::ranges::find(choices, word) - choices.begin());
    };
    key.limit = 1;
    key.value = Words{get, [&, choices = key.choices](const auto& chosen) { word = choices[chosen[0]]; }};
    return key;
}

Entries entries(std::span<Entry> values) {
    return {[values] { return values; }};
}

}  // namespace larmor
