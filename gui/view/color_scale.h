#pragma once

#include <functional>
#include <span>
#include <vector>

#include "simulation/survey.h"

namespace larmor {

/// The range of the colour bar, in the unit that its observable is shown in, or in a normalized scene's own units.
struct ColorScale {
    ColorBy quantity = ColorBy::Energy;
    bool logarithmic = false;
    double low = 0;
    double high = 1;
    Observable observed = Observable::Energy;  ///< if `quantity` is Observed

    /// With round ends. It is logarithmic, if it may be, where the values span more than a decade.
    static ColorScale round(double least, double most, bool mayBeLogarithmic);

    Coloring coloringFor(const Model& model, const Population& source) const;
    double placeOf(double value) const;
    std::vector<double> ticks() const;

    bool operator==(const ColorScale&) const = default;
};

/// Fits a scale to samples of the particles. It only ever widens, so that a colour keeps its meaning.
class ColorRange {
public:
    /// A `fixed` range holds whatever the particles do.
    explicit ColorRange(ColorBy quantity = ColorBy::Energy, Observable observed = Observable::Energy,
                        std::optional<Interval> fixed = {})
        : quantity_(quantity), observed_(observed), fixed_(fixed) {}

    bool isLike(const ColorRange& other) const {
        return quantity_ == other.quantity_ && observed_ == other.observed_ && fixed_ == other.fixed_;
    }
    void include(std::span<const Probe> sample, const std::function<double(const Probe&)>& valueOf);
    ColorScale scale() const;

private:
    ColorBy quantity_;
    Observable observed_;
    std::optional<Interval> fixed_;
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
};

}  // namespace larmor
