#include "cli/scan.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "support/text.h"

namespace larmor {
namespace {

constexpr std::size_t scanLimit = 10'000;

[[noreturn]] void refuseScan(const std::string& cause) {
    throw InputError({"--scan"}, cause);
}

void checkScanSize(double values) {
    if (values > scanLimit) refuseScan("there are more than the limit of " + counted(scanLimit, "value"));
}

/// "1:3:1 mT" and "1 mT:3 mT:1 mT" are the same three values. Anything that is no range is one value.
std::vector<std::string> valuesIn(const std::string& item) {
    if (item.find(':') == std::string::npos || item.find('?') != std::string::npos) return {item};
    std::vector<double> numbers;
    std::string unit;
    for (const std::string& part : splitAt(item, ':')) {
        const std::string_view text = trimmed(part, " +");
        const auto [end, error] = std::from_chars(text.begin(), text.end(), numbers.emplace_back());
        if (error != std::errc()) return {item};
        const std::string_view own = trimmed({end, text.end()});
        if (!own.empty() && !unit.empty() && own != unit) refuseScan("give the three numbers of a range in one unit");
        if (!own.empty()) unit = own;
    }
    if (numbers.size() != 3) refuseScan("a range is FIRST:LAST:STEP, as in 94:108:2");
    const double first = numbers[0], step = numbers[2], strides = (numbers[1] - first) / step;
    if (!(strides >= 0) || step == 0)
        refuseScan(fmt::format(
            "in {}, the step does not lead from the first value to the last; a range is FIRST:LAST:STEP", item));
    checkScanSize(strides + 1);
    std::vector<std::string> values;
    for (int i = 0; i <= int(strides + 1e-9); ++i) {
        const double value = first + i * step;
        values.push_back(fmt::format("{:.13g}{}{}", std::abs(value) < 1e-9 * std::abs(step) ? 0 : value,
                                     unit.empty() ? "" : " ", unit));
    }
    return values;
}

}  // namespace

Scan scanOf(const RunOptions& options) {
    const std::size_t equals = options.scan.find('=');
    if (equals == std::string::npos)
        refuseScan("expected KEY=A,B,C or KEY=FIRST:LAST:STEP, as in parameters.ratio=2,4,8");
    Scan scan{std::string(trimmed(options.scan.substr(0, equals)))};
    const std::vector<std::string> parts = splitAt(scan.key, '.');
    const auto is = [&](const char* first, const char* last) {
        return !parts.empty() && equalIgnoringCase(parts.front(), first) && equalIgnoringCase(parts.back(), last);
    };
    if (options.steps && (is("run", "steps") || is("run", "duration")))
        refuseScan("--steps would override " + scan.key + " in every run; leave it out");
    if (options.particles && is("source", "count"))
        refuseScan("--particles would override " + scan.key + " in every run; leave it out");
    for (const std::string& item : splitList(std::string_view(options.scan).substr(equals + 1))) {
        if (item.empty()) refuseScan("one of the values is empty");
        for (const std::string& value : valuesIn(item)) scan.values.push_back(value);
        checkScanSize(double(scan.values.size()));
    }
    return scan;
}

}  // namespace larmor
