#include "lab/study.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace larmor::lab {

const Variant* Study::variant(const std::string& variantName) const {
    const auto found = std::ranges::find(variants, variantName, &Variant::name);
    return found == variants.end() ? nullptr : &*found;
}

std::string Study::titleOf(const std::string& part) const {
    std::map<std::string, std::string> titles = partTitles;
    titles.insert(
        {{"main", "The variants"}, {"sizes", "By size"}, {ownPart, "Your kernels"}, {"block-sizes", "By block size"}});
    return titles.try_emplace(part, part).first->second;
}

Row Study::row(const std::string& part, const std::string& variantName, Count size, const Launch& launch) const {
    const Variant& chosen = *variant(variantName);
    return {.study = name,
            .part = part,
            .variant = variantName,
            .label = chosen.label,
            .cuda = chosen.onGpu(),
            .size = size,
            .launch = chosen.onGpu() ? launch : Launch{}};
}

void Study::addBars(Chart& chart, const Results& results, const std::string& part,
                    const std::vector<std::string>& names) const {
    for (const std::string& variantName : names) {
        const Variant& chosen = *variant(variantName);
        chart.addBar(chosen.onGpu() ? "GPU" : "CPU", chosen.label, results.last(part, variantName));
    }
}

std::string whyTooLong(double seconds, double limit) {
    return seconds <= limit
               ? ""
               : "one run would take about " + withPrefix(seconds, "s") + "; the limit is " + withPrefix(limit, "s");
}

Count shareOf(Count count, double share) {
    return Count(std::ceil(double(count) * share));
}

}  // namespace larmor::lab
