#include "view/color_scale.h"

#include "simulation/quantile.h"
#include "view/round_numbers.h"

namespace larmor {

Coloring ColorScale::coloringFor(const Model& model, const Population& source) const {
    const double slope = 1 / (logarithmic ? std::log(high / low) : high - low);
    return {quantity,
            logarithmic,
            float(-slope * (logarithmic ? std::log(low) : low)),
            float(slope),
            float(source.mass / model.energyUnit()),
            float(model.inverseC2()),
            source.spec.index};
}

double ColorScale::placeOf(double value) const {
    return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<double> ColorScale::ticks() const {
    std::vector<double> values;
    if (!logarithmic) {
        const bool degrees = quantity == ColorBy::Observed && infoOf(observed).unit == "deg" && high - low >= 90;
        const double step = degrees ? (high - low > 180 ? 90 : 45) : roundUp125((high - low) / 6),
                     first = std::ceil(low / step - 1e-3);
        for (int i = 0; i < 20 && (first + i) * step <= high + 1e-3 * step; ++i)
            values.push_back((first + i) * step + 0.0);
        return values;
    }
    const bool decadesOnly = high / low > 1e3;
    double value = decadesOnly ? std::pow(10.0, std::ceil(std::log10(low) - 1e-9)) : low;
    while (value <= high * 1.001) {
        values.push_back(value);
        value = decadesOnly ? 10 * value : roundUp125(1.1 * value);
    }
    return values;
}

void ColorRange::include(std::span<const Probe> sample, const std::function<double(const Probe&)>& valueOf) {
    if (sample.empty()) return;
    constexpr double strays = 0.02;
    low_ = std::min(low_, quantile(sample, strays, valueOf));
    high_ = std::max(high_, quantile(sample, 1 - strays, valueOf));
}

ColorScale ColorScale::round(double least, double most, bool mayBeLogarithmic) {
    if (most <= 0) return {};
    // Round-off must not tip a beam of exactly 1 keV over to the next round number.
    const double top = most * (1 - 1e-3);
    if (mayBeLogarithmic && least > 0 && most > 12 * least)
        return {.logarithmic = true, .low = roundDown125(std::max(least, 1e-6 * most)), .high = roundUp125(top)};
    const double step = roundUp125(top / 6);
    return {.high = step * std::ceil(top / step)};
}

ColorScale ColorRange::scale() const {
    ColorScale scale = ColorScale::round(low_, high_, quantity_ == ColorBy::Energy);
    const Interval bounds = infoOf(observed_).bounds;
    if (fixed_ || std::isfinite(bounds.high)) {
        const auto [low, high] = fixed_.value_or(bounds);
        scale = {.logarithmic = quantity_ == ColorBy::Energy && low > 0 && high > 12 * low, .low = low, .high = high};
    } else if (bounds.low < 0 && low_ < high_) {
        const double step = roundUp125((high_ - low_) / 6);
        scale = {.low = step * std::floor(low_ / step), .high = step * std::ceil(high_ / step)};
    }
    scale.observed = observed_;
    scale.quantity = quantity_;
    return scale;
}

}  // namespace larmor
