#include "lab/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace larmor::lab {

std::string timeOf(const Row& row) {
    return withPrefix(row.seconds(), "s");
}

std::string rateOf(const Row& row, const Report& report) {
    if (!row.counts()) return "";
    if (row.pushes > 0) return ratio(row.pushes / row.seconds() / 1e9) + " G pushes/s";
    const Ceiling* ceiling = report.ceiling(row.ceiling);
    const bool arithmetic =
        ceiling != nullptr && ceiling->unit != "s" ? ceiling->unit == "op/s" : row.operations > row.bytes;
    const double work = arithmetic ? row.operations : row.bytes;
    return work > 0 ? ratio(work / row.seconds() / 1e9) + (arithmetic ? " Gop/s" : " GB/s") : "";
}

std::string sizeInWords(const Row& row, const std::string& item) {
    std::vector<std::string> factors;
    if (row.matrixRows > 0) factors.push_back(counted(row.matrixRows, "row"));
    if (!item.empty()) factors.push_back(counted(row.size, item));
    if (row.steps > 0) factors.push_back(counted(row.steps, "step"));
    return fmt::format("{}", fmt::join(factors, " × "));
}

std::string percent(double share) {
    return share >= 0.1 ? fmt::format("{:.0f}%", 100 * share) : ratio(roundedToDigits(100 * share, 2)) + "%";
}

std::string ratio(double value) {
    const double rounded = roundedToDigits(value, 3);
    if (rounded < 1e-4 && rounded >= 1e-9)
        return fmt::format("{:.{}f}", rounded, 1 - int(std::floor(std::log10(rounded))));
    return rounded >= 1e3 && rounded < 1e15 ? withSeparators(std::llround(rounded)) : fmt::format("{:.3g}", value);
}

std::string Ratio::text(std::string (*write)(double)) const {
    if (!known) return write(value) + " (from one run)";
    if (write(low) == write(high)) return write(value);
    const std::string range = write(low) + " to " + write(high);
    return high > 1.25 * low ? range : write(value) + " (" + range + ")";
}

bool isFaster(const Row& row, const Row& other) {
    const Ratio gain(other.timing, row.timing);
    return gain.known && gain.low > 1 && gain.value > 1.03;
}

std::string comparedWith(const Row& row, const Row& other) {
    const Ratio gain(other.timing, row.timing);
    if (isFaster(row, other)) return gain.text() + " times as fast as";
    if (isFaster(other, row)) return Ratio(row.timing, other.timing).text() + " times slower than";
    return gain.known && gain.low > 0.9 && gain.high < 1.1 ? "about as fast as" : "within the noise of";
}

std::string inWords(const Launch& launch) {
    const auto many = [](const Triple& extent, const std::string& what) {
        if (extent.volume() == extent.x) return counted(extent.x, what);
        return fmt::format("{}×{}{} {}s", withSeparators(extent.x), withSeparators(extent.y),
                           extent.z > 1 ? fmt::format("×{}", extent.z) : "", what);
    };
    return many(launch.grid, "block") + " of " + many(launch.block, "thread");
}

}  // namespace larmor::lab
