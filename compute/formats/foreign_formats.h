#pragma once

#include <string>
#include <string_view>

namespace larmor {

/// Throws an InputError that names the format, if a file starts like one that Larmor has no reader for.
void refuseForeignFormat(std::string_view start, const std::string& path);

[[noreturn]] void refuseFormat(const std::string& path, std::string_view what);

}  // namespace larmor
