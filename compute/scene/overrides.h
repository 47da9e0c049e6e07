#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace larmor {

/// Applies one `--set KEY=VALUE`, or `LIST+=ITEM`. The value is TOML if it reads as such, and otherwise a string.
void applyOverride(toml::table& scene, std::string_view assignment);

}  // namespace larmor
