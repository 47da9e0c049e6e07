#pragma once

#include "formats/import.h"
#include "maps/field_map.h"

// What symmetry about the z axis adds to a map.
namespace larmor {

/// If the first radius of an axisymmetric map is half a cell from the axis, adds its image on the other side, so that
/// the axis is covered.
void mirrorAcrossAxis(FieldMap& map);

/// If the map is of one component, along the z axis alone, gives it the radial field that leaves no divergence.
void makeParaxial(FieldMap& map, ImportReport& report);

}  // namespace larmor
