#pragma once

#include <string_view>
#include <vector>

#include "formula/units.h"

namespace larmor {

/// What a unit such as "kV/cm", "kg m/s" or "GAUSS" may mean: nothing if it is unknown, and at most one thing unless
/// its letter case is ignored.
std::vector<Unit> readingsOfUnit(std::string_view text, bool ignoreCase);

/// Whether the text stands where a unit would, but names none: Opera's LENGU, FLUXU or 1.
bool isPlaceholderUnit(std::string_view text);

/// Nobody who writes MM, MT or mev means megametres, megatesla or millielectronvolts.
std::string_view usualSpellingOf(std::string_view symbol);

}  // namespace larmor
