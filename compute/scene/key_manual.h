#pragma once

#include <string>

namespace larmor {

/// The reference of every scene key, in Markdown, from the keys' declarations.
std::string keyManual();

}  // namespace larmor
