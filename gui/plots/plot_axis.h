#pragma once

#include <QString>
#include <optional>
#include <string>
#include <vector>

#include "kernel/births/sampling.h"

namespace larmor {

struct PlotAxis {
    struct Tick {
        double value;
        QString text;
    };

    QString label;
    Interval range{0, 1};  ///< from the left, or from the bottom; it may run backward
    bool logarithmic = false;
    double factor = 1;                    ///< from a value to the number at its tick
    std::optional<std::string> prefixed;  ///< if set, ticks have SI prefixes and this unit
    bool degrees = false;
    std::vector<Tick> named;  ///< if there are any, they replace the numbers
    bool grid = true;
    QString shortLabel;  ///< for where the label does not fit

    /// From 0 to 1 within the range.
    double shareOf(double value) const;
    double valueAt(double share) const;

    /// At round values, no more than about `most` of them.
    std::vector<Tick> ticks(int most) const;
};

/// "2.5 G", "40 µs".
QString prefixed(double value, const std::string& unit = "");

}  // namespace larmor
