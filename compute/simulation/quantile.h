#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace larmor {

/// The value that `share` of the finite values of `measure` lie below; 0 if there are none.
template <class Items, class Measure>
double quantile(const Items& items, double share, const Measure& measure) {
    std::vector<double> values;
    for (const auto& item : items) {
        const double value = measure(item);
        if (std::isfinite(value)) values.push_back(value);
    }
    if (values.empty()) return 0;
    const auto chosen = values.begin() + std::lround(share * double(values.size() - 1));
    std::ranges::nth_element(values, chosen);
    return *chosen;
}

/// The least value that `share` of the `weight` lies at or below, among the values that are numbers; 0 if none is.
template <class Items, class Measure, class Weight>
double weightedQuantile(const Items& items, double share, const Measure& measure, const Weight& weight) {
    std::vector<std::pair<double, double>> values;
    double total = 0;
    for (const auto& item : items) {
        if (const double value = std::invoke(measure, item); !std::isnan(value))
            total += values.emplace_back(value, std::invoke(weight, item)).second;
    }
    std::ranges::sort(values);
    for (double below = 0; const auto& [value, own] : values) {
        below += own;
        if (below >= share * total) return value;
    }
    return 0;
}

}  // namespace larmor
