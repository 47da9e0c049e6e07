#pragma once

#include "scene/quantities.h"
#include "scene/things.h"

// A scene's numbers, read and changed by the paths of their keys.
namespace larmor {

/// Empty if the table has no such key of numbers.
std::span<Entry> entriesAt(Scene& scene, const std::string& table, const std::string& key);

/// In SI units; nothing if the key is missing, empty or changes in time.
std::optional<Vec3d> vectorAt(Scene& scene, const std::string& table, const std::string& key,
                              const Dimension& dimension);

/// Whether it is more than a number and its unit.
bool isFormula(const Entry& entry);

/// Adds to a length. A number keeps its unit, and a formula gains a last term, so "-d" may become "-d + 0.2 m".
void addLength(Entry& entry, double change, const Quantities& quantities);

}  // namespace larmor
