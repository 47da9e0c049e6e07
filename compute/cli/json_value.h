#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace larmor {

using JsonValue = nlohmann::ordered_json;

/// As one line of standard output. A user's text need not be valid UTF-8.
inline void printJsonLine(const JsonValue& value) {
    fmt::print("{}\n", value.dump(-1, ' ', false, JsonValue::error_handler_t::replace));
}

}  // namespace larmor
