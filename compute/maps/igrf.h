#pragma once

#include <memory>

#include "maps/grid.h"

namespace larmor {

/// The International Geomagnetic Reference Field in a year, such as 2025.5. It gives tesla, at a point in Earth radii
/// whose x is toward longitude 0 and whose z is toward the north pole. Throws InputError for a year that it lacks.
///
/// With `overDegree`, each degree is divided by its number. The vector potential is x × that.
std::shared_ptr<const Grid> igrfIn(double year, bool overDegree);

}  // namespace larmor
