#pragma once

#include "scene/keys.h"

// What the window lists, and what can be done to each entry.
namespace larmor {

/// One table of a scene's list, such as a field; one of its plots; or, with no `list`, the scene itself.
struct Thing {
    std::string list;
    std::size_t index = 0;

    /// As --set takes it.
    std::string path() const { return list.empty() ? "" : list + "." + std::to_string(index); }
    bool operator==(const Thing&) const = default;
};

/// The scene itself comes first.
std::vector<Thing> thingsOf(const Scene& scene);

/// Its own name or, if it has none, what it is.
std::string nameOf(const Scene& scene, const Thing& thing);
void rename(Scene& scene, const Thing& thing, const std::string& name);

/// Its key "visible" or "enabled"; null if it has no such key.
bool* flagOf(Scene& scene, const Thing& thing, const std::string& key);

/// What refers to it goes too.
void remove(Scene& scene, const Thing& thing);

/// Returns the copy.
Thing duplicate(Scene& scene, const Thing& thing);

/// The keys of the table at a path; the scene's own if that is empty.
KeyTable keysAt(Scene& scene, const std::string& path);

/// "Energy drift", for "energy-drift". A tally's plot has the tally's name.
std::string plotLabelOf(const std::string& plot, const Scene& scene);

}  // namespace larmor
