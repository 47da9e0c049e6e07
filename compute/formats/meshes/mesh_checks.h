#pragma once

#include <string>
#include <string_view>

// Assimp believes a file's counts, and passes over much that is missing. So each file is walked first, with no memory
// for what it claims. These throw an InputError that names the fault, or return what Assimp is to read.
namespace larmor {

/// As a binary file.
std::string checkedStl(std::string_view bytes, const std::string& path);

/// Only the vertices and faces, so that no file of materials is opened and the faces keep their order.
std::string checkedObj(std::string_view bytes, const std::string& path);

/// With a plain header, and only the vertices' places and the faces' corners.
std::string checkedPly(std::string_view bytes, const std::string& path);

}  // namespace larmor
