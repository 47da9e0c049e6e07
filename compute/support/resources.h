#pragma once

#include <span>
#include <string_view>

namespace larmor {

/// A text file built into the program, named by its path in the source tree.
struct Resource {
    std::string_view path;
    std::string_view text;  ///< followed by a zero byte
};

std::span<const Resource> resources();
std::string_view resourceText(std::string_view path);

}  // namespace larmor
