#include "formats/tables/axis.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>

namespace larmor {
namespace {

double decadeOf(double value) {
    return std::pow(10, std::floor(std::log10(std::abs(value))));
}

/// A unit in the last digit of the largest value, if all have few digits; else 0.
double lastDigitOf(const std::vector<double>& values) {
    const double largest = std::max(-values.front(), values.back());
    for (int digits = 1; digits <= 8; ++digits) {
        const double shift = std::pow(10, digits - 1);
        const auto fits = [&](double value) {
            return value == 0 || std::abs(std::remainder(value / decadeOf(value) * shift, 1)) < 1e-6;
        };
        if (std::ranges::all_of(values, fits)) return decadeOf(largest) / shift;
    }
    return 0;
}

/// Of the runs of values that are no more than `tolerance` apart.
double widestRun(const std::vector<double>& distinct, double tolerance) {
    double widest = 0, start = distinct.front();
    for (std::size_t i = 1; i < distinct.size(); ++i) {
        if (distinct[i] - distinct[i - 1] > tolerance) start = distinct[i];
        widest = std::max(widest, distinct[i] - start);
    }
    return widest;
}

}  // namespace

TableAxis::TableAxis(const std::vector<double>& distinct, double tolerance) {
    std::size_t first = 0;
    for (std::size_t i = 1; i <= distinct.size(); ++i) {
        if (i < distinct.size() && distinct[i] - distinct[i - 1] <= tolerance) continue;
        const bool aroundZero = distinct[first] <= 0 && distinct[i - 1] >= 0;
        planes_.push_back(aroundZero ? 0 : distinct[(first + i) / 2]);
        first = i;
    }
    if (size() > 1) planesPerUnit_ = double(size() - 1) / span();
}

double TableAxis::smallestGap() const {
    double gap = span();
    for (std::size_t i = 1; i < size(); ++i) gap = std::min(gap, planes_[i] - planes_[i - 1]);
    return gap;
}

std::size_t TableAxis::planeOf(double value) const {
    if (size() == 1) return 0;
    // A guess that is right on an even axis spares the search.
    const double guess = (value - planes_.front()) * planesPerUnit_;
    std::size_t below = guess > 0 ? std::size_t(std::min(guess, double(size() - 2))) : 0;
    if (value < planes_[below] || value > planes_[below + 1])
        below = std::upper_bound(planes_.begin() + 1, planes_.end() - 1, value) - planes_.begin() - 1;
    return value - planes_[below] <= planes_[below + 1] - value ? below : below + 1;
}

double TableAxis::unevenness() const {
    double worst = 0;
    for (std::size_t i = 0; i < size(); ++i)
        worst = std::max(worst, std::abs((planes_[i] - planes_.front()) * planesPerUnit_ - double(i)));
    return worst;
}

bool TableAxis::isEven() const {
    const double worst = unevenness();
    return worst <= 0.01 || (worst <= 0.15 && worst < 0.99 * lastDigitOf(planes_) * planesPerUnit_);
}

std::vector<double> distinctValues(const std::vector<double>& values) {
    // A grid repeats a few values many times, so a small cache leaves little to sort.
    constexpr int bits = 16;
    std::vector<double> seen(std::size_t(1) << bits, std::numeric_limits<double>::quiet_NaN());
    std::vector<double> distinct;
    distinct.reserve(values.size());
    for (const double value : values) {
        double& slot = seen[std::bit_cast<std::uint64_t>(value) * 0x9E3779B97F4A7C15 >> (64 - bits)];
        if (slot != value) distinct.push_back(value);
        slot = value;
    }
    tbb::parallel_sort(distinct.begin(), distinct.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    return distinct;
}

double noiseIn(const std::vector<double>& distinct) {
    // The least and greatest gap of each binary order, from the largest down.
    std::map<int, std::pair<double, double>, std::greater<>> orders;
    for (std::size_t i = 1; i < distinct.size(); ++i) {
        const double gap = distinct[i] - distinct[i - 1];
        auto& [least, greatest] = orders.try_emplace(std::ilogb(gap), gap, gap).first->second;
        least = std::min(least, gap);
        greatest = std::max(greatest, gap);
    }
    // Noise leaves runs far narrower than the steps between them. So does a fine patch of a coarse axis, so runs wider
    // than single precision count only if the axis that results is even.
    const double singlePrecision = 1e-5 * std::max(-distinct.front(), distinct.back());
    double step = 0;
    for (const auto& [order, gaps] : orders) {
        if (10 * gaps.second < step) {
            const double width = widestRun(distinct, gaps.second);
            if (10 * width < step && (width < singlePrecision || TableAxis(distinct, gaps.second).unevenness() < 0.1))
                return gaps.second;
        }
        step = gaps.first;
    }
    return 0;
}

}  // namespace larmor
