#pragma once

#include <string>

namespace larmor {

/// The whole of a file. Throws an InputError if it cannot be read or is past the limit.
std::string readWholeFile(const std::string& path, std::size_t bytesLimit);

}  // namespace larmor
