#include "lab/wording.h"

#include <fmt/format.h>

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

std::string particlesBySteps(Count particles, Count steps) {
    return counted(particles, "particle") + " × " + counted(steps, "step");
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

bool differ(const Row& a, const Row& b) {
    return (a.timing.low > b.timing.high || b.timing.low > a.timing.high) &&
           std::abs(std::log(a.seconds() / b.seconds())) > 0.03;
}

std::string comparedWith(const Row& row, const Row& other) {
    if (!differ(row, other)) return "about as fast as";
    const double factor = other.seconds() / row.seconds();
    return factor > 1 ? ratio(factor) + " times as fast as" : ratio(1 / factor) + " times slower than";
}

}  // namespace larmor::lab
