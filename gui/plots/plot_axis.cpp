#include "plots/plot_axis.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

std::vector<double> multiplesIn(double low, double high, double step) {
    std::vector<double> values;
    const double first = std::ceil(low / step - 1e-9);
    for (int i = 0; i < 100 && (first + i) * step <= high + 1e-9 * step; ++i)
        values.push_back((first + i) * step + 0.0);
    return values;
}

/// With 2 and 5 too, where decades alone would be too few to read a value from.
std::vector<double> decadesIn(double low, double high, int most) {
    const double decades = std::log10(high / low);
    std::vector<double> values;
    for (const double power : multiplesIn(std::log10(low) - 1, std::log10(high), std::ceil(decades / most))) {
        for (const double digit : {1, 2, 5}) {
            const double value = digit * std::pow(10.0, power);
            if ((digit == 1 || 3 * decades <= most) && value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9))
                values.push_back(value);
        }
    }
    return values;
}

}  // namespace

double PlotAxis::shareOf(double value) const {
    return logarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
                       : (value - range.low) / (range.high - range.low);
}

double PlotAxis::valueAt(double share) const {
    return logarithmic ? range.low * std::pow(range.high / range.low, share)
                       : range.low + share * (range.high - range.low);
}

std::vector<PlotAxis::Tick> PlotAxis::ticks(int most) const {
    const double low = factor * std::min(range.low, range.high), high = factor * std::max(range.low, range.high);
    std::vector<Tick> all = named;
    std::erase_if(all, [&](const Tick& tick) { return tick.value < low || tick.value > high; });
    if (!named.empty() || !(low < high) || !std::isfinite(high - low)) return all;
    most = std::max(most, 2);
    const double least = (high - low) / most;
    const double step =
        degrees && least > 20 ? 45 * std::exp2(std::max(0.0, std::ceil(std::log2(least / 45)))) : roundUp125(least);
    std::vector<double> values = logarithmic ? decadesIn(low, high, most) : std::vector<double>();
    if (values.size() < 2) values = multiplesIn(low, high, step);
    if (values.size() < 2) values = multiplesIn(low, high, roundDown125((high - low) / 2));
    for (const double value : values) {
        const bool brief =
            prefixed && value != 0 && std::abs(roundedToDigits(value, 3) - value) <= 1e-9 * std::abs(value);
        all.push_back({value / factor, (brief ? larmor::prefixed(value, *prefixed) : QString::number(value, 'g', 10))
                                           .replace(0, int(value < 0), value < 0 ? "−" : "")});
    }
    return all;
}

QString prefixed(double value, const std::string& unit) {
    return QString::fromStdString(withPrefix(value, unit.empty() && value >= 1 ? " " : unit)).trimmed();
}

}  // namespace larmor
