#pragma once

#include <set>

#include "panels/entry_row.h"

namespace larmor {

/// The controls for a source's species and its file. Returns the keys that need no other.
std::set<std::string> addSourceRows(QFormLayout& card, Document& document, std::size_t index);

}  // namespace larmor
