#pragma once

#include <string>
#include <string_view>

namespace larmor {

/// Throws an InputError unless all that a classic netCDF header counts lies within the file. netCDF-C believes those
/// counts: it allocates by them, and has no word for a file that is cut short.
void checkClassicHeader(std::string_view bytes, const std::string& name);

}  // namespace larmor
