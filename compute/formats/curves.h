#pragma once

#include "formats/importer.h"

// What is drawn of a file, in its own coordinates.
namespace larmor {

/// Nested flux surfaces in a few cuts through the torus.
std::vector<Curve> curvesOf(const Equilibrium& equilibrium);
/// The edge as a net of lines, with the axis, and nested surfaces in two cuts of each period.
std::vector<Curve> curvesOf(const Stellarator& plasma);
std::vector<Curve> curvesOf(const CoilSet& coils);

/// The edges of the map.
std::vector<Curve> curvesOf(const FieldMap& map);

/// The lowest and the highest corner of the box round a map. It is flat along an axis that the map lacks.
std::pair<Vec3d, Vec3d> boxRound(const FieldMap& map);

}  // namespace larmor
