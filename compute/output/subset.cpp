#include "output/subset.h"

#include <fmt/format.h>

#include "support/text.h"

namespace larmor {

std::vector<IdSeries> Subset::among(Count particles) const {
    if (ids.empty()) {
        const Count count = std::min(sample.value_or(particles), particles);
        // One whole stride may stop short of the last ids by as much as half of them.
        constexpr Count mostParts = 64;
        const Count parts = particles % count * mostParts <= particles ? 1 : std::min(count, mostParts);
        std::vector<IdSeries> series;
        for (Count part = 0, taken = 0, first = 0; part < parts; ++part) {
            const Count upTo = count * (part + 1) / parts;
            const Count end = upTo + std::llround(double(particles - count) * double(upTo) / double(count));
            series.push_back({first, upTo - taken, (end - first) / (upTo - taken)});
            taken = upTo;
            first = end;
        }
        return series;
    }
    const auto idOf = [&](std::string_view text) {
        const double id = plainNumber(trimmed(text)).value_or(-1);
        if (id < 0 || id != std::floor(id))
            throw InputError({"--ids"}, "expected ids and ranges of them, as in 0-99,250");
        if (id >= double(particles))
            throw InputError({"--ids"}, fmt::format("there is no particle {}: the scene has {}, numbered from 0", id,
                                                    withSeparators(particles)));
        return Count(id);
    };
    std::vector<std::pair<Count, Count>> ranges;
    for (const std::string& item : splitAt(ids, ',')) {
        const std::size_t dash = item.find('-');
        const auto [first, last] = ranges.emplace_back(idOf(item.substr(0, dash)), idOf(item.substr(dash + 1)));
        if (last < first) throw InputError({"--ids"}, fmt::format("the range {} runs backward", item));
    }
    std::ranges::sort(ranges);
    std::vector<IdSeries> series;
    Count next = 0;
    for (const auto& [first, last] : ranges) {
        const Count start = std::max(first, next);
        if (last >= start) series.push_back({start, last - start + 1});
        next = std::max(next, last + 1);
    }
    return series;
}

}  // namespace larmor
