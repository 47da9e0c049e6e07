#pragma once

#include <string_view>

#include "output/checkpoint.h"

namespace larmor {

/// One list of a checkpoint.
struct SavedList {
    NumberType type;
    std::size_t size;
    std::function<void(std::size_t first, std::size_t count, void* items)> read;
};

/// The lists of a format 1 checkpoint, under the names of format 2. `bytes` lie between its first line and its
/// checksum, and must outlive the result. What does not fit is left out: the state, or else everything.
std::map<std::string, SavedList> listsOfFormat1(std::string_view bytes, const RunShape& shape);

}  // namespace larmor
