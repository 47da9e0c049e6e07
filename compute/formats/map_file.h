#pragma once

#include <vector>

#include "formats/import.h"
#include "maps/field_map.h"

namespace larmor {

/// The maps of one file, which add up. Staggered components have one each.
struct MapFile {
    std::vector<FieldMap> maps;
    ImportReport report;   ///< without the grids' sizes, extents and missing nodes, which the caller adds
    double frequency = 0;  ///< in Hz, if the file gives one
};

}  // namespace larmor
