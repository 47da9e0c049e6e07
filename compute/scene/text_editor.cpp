#include "scene/text_editor.h"

#include <algorithm>

#include "scene/reader.h"
#include "scene/toml_text.h"

namespace larmor {
namespace {

using Path = TomlText::Path;

Path operator+(Path path, const std::string& part) {
    path.push_back(part);
    return path;
}

/// For each table of `next`, the one of `last` that it most likely came from. The order is kept.
std::vector<std::optional<std::size_t>> originsOf(const std::vector<Written>& next, const std::vector<Written>& last) {
    const auto likeness = [&](std::size_t i, std::size_t k) {
        return 1 + 1000 * int(next[i].text == last[k].text) +
               int(std::ranges::count_if(next[i].parts, [&](const Written& part) {
                   const Written* old = last[k].find(part.name);
                   return !part.isUsual && old != nullptr && old->text == part.text;
               }));
    };
    std::vector best(next.size() + 1, std::vector<int>(last.size() + 1));
    for (std::size_t i = next.size(); i-- > 0;) {
        for (std::size_t k = last.size(); k-- > 0;)
            best[i][k] = std::max({best[i + 1][k], best[i][k + 1], likeness(i, k) + best[i + 1][k + 1]});
    }
    std::vector<std::optional<std::size_t>> origins(next.size());
    for (std::size_t i = 0, k = 0; i < next.size() && k < last.size();) {
        if (best[i][k] == likeness(i, k) + best[i + 1][k + 1]) {
            origins[i++] = k++;
        } else {
            ++(best[i][k] == best[i + 1][k] ? i : k);
        }
    }
    return origins;
}

void change(TomlText& file, const Path& path, const Written& last, const Written& next);

void changeTables(TomlText& file, const Path& path, const Written& last, const Written& next) {
    const std::vector<std::optional<std::size_t>> origins = originsOf(next.parts, last.parts);
    std::size_t count = last.parts.size();
    for (std::size_t k = count; k-- > 0;) {
        if (std::ranges::count(origins, k) > 0) continue;
        file.remove(path + std::to_string(k));
        --count;
    }
    for (std::size_t i = 0; i < origins.size(); ++i) {
        origins[i] ? change(file, path + std::to_string(i), last.parts[*origins[i]], next.parts[i])
                   : file.insert(path, i, count++, next.parts[i]);
    }
}

void changeTable(TomlText& file, const Path& path, const Written& last, const Written& next) {
    // Another kind has other keys, and other defaults.
    const bool otherKind = std::ranges::any_of(
        next.parts, [&](const Written& part) { return part.selects && last.find(part.name)->text != part.text; });
    for (const Written& part : next.parts) {
        const Written* old = last.find(part.name);
        change(file, path + part.name,
               old == nullptr || (otherKind && file.find(path + part.name) == nullptr) ? Written() : *old, part);
    }
    for (const Written& old : last.parts) {
        if (next.find(old.name) == nullptr) file.remove(path + old.name);
    }
}

void change(TomlText& file, const Path& path, const Written& last, const Written& next) {
    if (last.text == next.text) return;
    const toml::node* node = file.find(path);
    if (next.kind == Written::Tables) return changeTables(file, path, last, next);
    if (node != nullptr && node->is_table() && next.kind == Written::Table) return changeTable(file, path, last, next);
    if (next.text.empty()) return file.remove(path);
    if (node == nullptr && next.kind == Written::Table && path.size() == 1) {
        Written changed = next;
        for (Written& part : changed.parts)
            part.isUsual |= last.find(part.name) != nullptr && last.find(part.name)->text == part.text;
        return file.set(path, changed);
    }
    if (node == nullptr && next.isUsual) return;
    if (!next.shorthand.empty() && next.shorthand == last.shorthand && node != nullptr)
        return change(file, path, *last.find(last.shorthand), *next.find(next.shorthand));
    if (node == nullptr || !node->is_array() || next.kind != Written::List ||
        node->as_array()->size() != next.parts.size())
        return file.set(path, next);
    for (std::size_t i = 0; i < next.parts.size(); ++i)
        change(file, path + std::to_string(i), last.kind == Written::List ? last.parts[i] : last, next.parts[i]);
}

}  // namespace

std::string editedText(const std::string& text, const Scene& scene, const std::string& fileName) {
    const auto writtenIn = [&](const std::string& own) {
        return writtenOf(withPathsFrom(readScene(own, fileName), fileName));
    };
    const Scene portable = withPathsFrom(scene, fileName);
    const Written next = writtenOf(portable);
    TomlText file(text);
    std::string comments;
    for (const std::string& comment : file.comments()) comments += comment + "\n";
    try {
        // One key may change another's default, as a voltage does a wall's role.
        for (int pass = 0; pass < 2; ++pass) {
            changeTable(file, {}, writtenIn(file.text()), next);
            if (writtenIn(file.text()).text == next.text) return file.text();
        }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): as if it had read back as another scene
    }
    // Such as parameters in another order. The layout is lost, but no value and no comment.
    return comments + writeScene(portable);
}

}  // namespace larmor
