#include "scene/form_reader.h"

#include <algorithm>

namespace larmor {
namespace {

std::vector<Entry> readFormKey(const TableReader& table, const FormKey& key) {
    const std::string path = table.pathOf(key.name);
    if (table.find(key.name) == nullptr && !key.fallback.empty()) {
        std::vector<Entry> entries(key.fallback.size());
        std::ranges::transform(key.fallback, entries.begin(), [&](const std::string& text) {
            return Entry{text, placeOf(table.table().source(), path)};
        });
        return entries;
    }
    const toml::node& node = table.require(key.name);
    const bool single =
        key.layout == FormKey::Layout::Scalar || (key.layout != FormKey::Layout::Vector && !node.is_array());
    return single ? std::vector(key.size(), entryOf(node, path)) : entriesOf(node, path, key.size());
}

}  // namespace

Form readForm(const TableReader& table, const FormFamily& family, std::vector<std::string> keys) {
    std::size_t index = family.kinds.size();
    table.read(family.selector, family.kindNames(), index);
    keys.push_back(family.selector);
    for (std::size_t i = 0; i < family.kinds.size(); ++i) {
        if (i != index && index != family.kinds.size()) continue;
        for (const FormKey& key : family.kinds[i].keys) keys.push_back(key.name);
    }
    table.allowOnly(keys);
    table.require(family.selector);
    Form form{family.kinds[index].name};
    for (const FormKey& key : family.kinds[index].keys) form.values[key.name] = readFormKey(table, key);
    return form;
}

std::vector<scene::Solid> readSolids(const TableReader& top) {
    std::vector<scene::Solid> solids;
    for (const TableReader& table : top.list("solid", wallLimit))
        table.read("look", lookNames, solids.emplace_back(readForm(table, wallForms(), {"look"})).look);
    return solids;
}

}  // namespace larmor
