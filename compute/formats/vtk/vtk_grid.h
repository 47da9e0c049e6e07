#pragma once

#include <string>
#include <string_view>

#include "formats/map_file.h"

// VTK's XML image data (.vti) and rectilinear grids (.vtr).
namespace larmor {

/// Judges by the first lines.
bool isVtkGrid(std::string_view text);

MapFile readVtkGrid(std::string_view bytes, const std::string& name, const ImportOptions& options,
                    const ImportProgress& progress);

}  // namespace larmor
