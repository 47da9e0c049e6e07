#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/import.h"
#include "maps/field_map.h"
#include "maps/outline.h"

namespace larmor {

/// What a G-EQDSK file says, as far as the field needs it.
struct Geqdsk {
    MapAxis r, z;
    PlanePoint axis;
    double psiAxis, psiEdge;
    double current;
    std::vector<double> f;    ///< R·Bφ, evenly in ψ from the axis to the edge
    std::vector<double> psi;  ///< with R fastest
    Outline boundary, limiter;
};

bool isGeqdsk(std::string_view text);
Geqdsk readGeqdsk(std::string_view text, const std::string& name);

}  // namespace larmor
