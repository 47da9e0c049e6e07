#pragma once

#include <optional>

#include "maps/field_map.h"
#include "maps/outline.h"

namespace larmor {

/// Where a toroidal field's nested surfaces cut the half plane φ = 0.
struct NestedSurfaces {
    PlanePoint axis;
    double edge;  ///< the r, outward from the axis, up to which field lines stay near it
};

/// Of a map along r, φ and z. Nothing if no field line keeps going round the z axis.
std::optional<NestedSurfaces> findNestedSurfaces(const FieldMap& map);

}  // namespace larmor
