#pragma once

#include <toml++/toml.h>

#include "scene/key.h"

namespace larmor {

/// Takes any line ending, and no-break spaces. Lines and columns are those of `typed`.
toml::table parseToml(std::string_view typed, const std::string& fileName);

/// Reads a TOML table into the keys that `list` gives. Errors give the place. Letter case does not matter in keys or
/// choices.
void readKeys(const toml::node& table, const KeyLister& list, const std::string& path = "");

}  // namespace larmor
