#pragma once

#include <filesystem>
#include <string>

#include "scene/scene.h"

namespace larmor {

/// A value as a scene file holds it, with its parts.
struct Written {
    enum Kind { Single, List, Table, Tables };

    Kind kind = Single;
    std::string name;
    std::string text;      ///< on one line; empty if there is no value
    bool isUsual = false;  ///< it need not be written
    bool selects = false;
    std::string shorthand;  ///< the part of a table that `text` gives in its place, if any
    std::vector<Written> parts;

    const Written* find(const std::string& key) const;

    /// Of a table: "key = value" for each part that must be written, and those as lines under a heading.
    std::vector<std::string> pairs() const;
    std::string under(const std::string& heading) const;
};

Written writtenOf(Scene scene);

struct Key;
Written writtenOf(const Key& key);

/// In quotation marks if it needs them.
std::string keyText(const std::string& name);

/// With the paths of files near `path` made relative to it.
Scene withPathsFrom(Scene scene, const std::filesystem::path& path);

/// The text of a scene file that reads back as the same scene.
std::string writeScene(const Scene& scene);

/// Replaces the file only once the new one is complete. The paths of files near it are written as relative.
void saveScene(const Scene& scene, const std::filesystem::path& path);

}  // namespace larmor
