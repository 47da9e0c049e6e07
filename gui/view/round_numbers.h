#pragma once

#include <cmath>

namespace larmor {

/// The largest of ..., 1, 2, 5, 10, ... that is not above a positive `value`.
inline double roundDown125(double value) {
    const double decade = std::pow(10.0, std::floor(std::log10(value) + 1e-9));
    const double leading = value / decade * (1 + 1e-9);
    return decade * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1);
}

inline double roundUp125(double value) {
    return 1 / roundDown125(1 / value);
}

}  // namespace larmor
