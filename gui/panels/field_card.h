#pragma once

#include <set>

#include "panels/entry_row.h"

namespace larmor {

/// The parts of the fields' cards that the user has unfolded, by their keys.
using Unfolded = std::set<std::string>;

/// Adds the controls of one field, and returns the keys that need no other. `unfold` is called with the key of a part
/// that should show.
std::set<std::string> addFieldRows(QFormLayout& card, Document& document, std::size_t index, const Unfolded& unfolded,
                                   const std::function<void(const std::string&)>& unfold);

}  // namespace larmor
