#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import.h"
#include "maps/field_map.h"

namespace larmor {

/// MAKEGRID's table of the field of each group of coils, over one period.
struct Mgrid {
    struct Group {
        /// Along r, φ and z, at the nodes of one period with r fastest and z slowest. The potential may be empty.
        std::vector<Vec3d> field, potential;
    };

    FieldMap shape;  ///< with no grid
    std::vector<Group> groups;
    bool perAmpere;                     ///< the mode is "scaled"; a "raw" table is for the coils' own currents
    std::vector<double> defaultScales;  ///< which give those currents, as far as the file says
};

Mgrid readMgrid(std::string_view bytes, const std::string& name, ImportReport& report);

struct MgridMaps {
    FieldMap field;
    std::optional<FieldMap> potential;  ///< if the file has one that belongs to its B
};

/// With a scale for each group. A cubic map is the curl of the potential where the grid is fine enough for that.
MgridMaps mapsOf(const Mgrid& file, std::span<const double> scales, bool cubic, ImportReport& report);

}  // namespace larmor
