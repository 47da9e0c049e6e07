#pragma once

#include <algorithm>
#include <cmath>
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

}  // namespace larmor
