#include "view/exposure.h"

#include <cmath>
#include <numeric>

namespace larmor {
namespace {

/// The count that `share` of the occupied cells do not exceed.
double countAt(const DensityHistogram& histogram, double share) {
    double left = share * occupiedCells(histogram);
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
        if (histogram[bin] > 0 && left <= histogram[bin]) {
            return std::exp2((double(bin) + left / histogram[bin]) / densityBinsPerOctave);
        }
        left -= histogram[bin];
    }
    return 1;
}

}  // namespace

double adaptationIn(double seconds) {
    constexpr double settlingSeconds = 0.3;
    return 1 - std::exp(-seconds / settlingSeconds);
}

double occupiedCells(const DensityHistogram& histogram) {
    return std::accumulate(histogram.begin(), histogram.end(), 0.0);
}

Exposure Exposure::from(const DensityHistogram& histogram) {
    const double median = countAt(histogram, 0.5), relief = std::clamp(std::log2(median / 8) / 4, 0.0, 1.0);
    return {0.25 * std::pow(6, relief) * median, countAt(histogram, 0.985), relief};
}

void Exposure::approach(const Exposure& goal, double share) {
    knee *= std::pow(goal.knee / knee, share);
    relief = std::lerp(relief, goal.relief, share);
    white *= std::pow(goal.white / white, share);
}

}  // namespace larmor
