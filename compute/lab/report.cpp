#include "lab/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace larmor::lab {

std::string textOf(const Triple& extent) {
    if (extent.z > 1) return fmt::format("({}, {}, {})", extent.x, extent.y, extent.z);
    return extent.y > 1 ? fmt::format("({}, {})", extent.x, extent.y) : withSeparators(extent.x);
}

Launch launchCovering(Count items, Count blockSize) {
    return {{std::max<Count>(1, (items + blockSize - 1) / blockSize)}, {blockSize}};
}

std::string textOf(const Launch& launch) {
    return textOf(launch.grid) + " × " + textOf(launch.block);
}

std::string Machine::name() const {
    return gpu.empty() ? cpu : gpu + " with " + cpu;
}

std::string Machine::description() const {
    std::string host = fmt::format("{}, {}, {}", cpu, counted(cores, "core"), simd);
    if (gpu.empty()) return host;
    return fmt::format("{}, {}, {} of L2; {}", gpu, counted(multiprocessors, "multiprocessor"),
                       withPrefix(l2Bytes, "B"), host);
}

const Ceiling* Report::ceiling(const std::string& name) const {
    const auto found = std::ranges::find(ceilings, name, &Ceiling::name);
    return found == ceilings.end() ? nullptr : &*found;
}

bool Report::has(const std::string& study) const {
    return std::ranges::find(rows, study, &Row::study) != rows.end();
}

void Report::update(const Report& later) {
    const bool usedGpu = !later.machine.gpu.empty();
    const bool otherGpu = usedGpu && later.machine.gpu != machine.gpu;
    std::erase_if(rows, [&](const Row& row) { return later.has(row.study) || (row.cuda && otherGpu); });
    std::erase_if(ceilings, [&](const Ceiling& old) { return later.ceiling(old.name) != nullptr; });
    std::erase_if(kernels, [&](const OwnKernel& old) { return later.has(old.study); });
    kernels.insert(kernels.end(), later.kernels.begin(), later.kernels.end());
    rows.insert(rows.end(), later.rows.begin(), later.rows.end());
    ceilings.insert(ceilings.end(), later.ceilings.begin(), later.ceilings.end());
    if (usedGpu || machine.gpu.empty()) machine = later.machine;
    version = later.version;
    date = later.date;
}

Results::Results(const Report& report, const std::string& study) : report_(report) {
    for (const Row& row : report.rows) {
        if (row.study == study) rows_.push_back(&row);
    }
}

std::vector<const Row*> Results::all(const std::string& part, const std::string& variant) const {
    std::vector<const Row*> chosen = rows_;
    std::erase_if(chosen,
                  [&](const Row* row) { return row->part != part || (row->variant != variant && !variant.empty()); });
    return chosen;
}

const Row* Results::last(const std::string& part, const std::string& variant) const {
    const std::vector<const Row*> chosen = all(part, variant);
    return chosen.empty() ? nullptr : chosen.back();
}

const Row* Results::find(const std::string& part, const std::string& variant) const {
    const Row* row = last(part, variant);
    return row != nullptr && row->counts() ? row : nullptr;
}

const Row* Results::fastest(const std::string& part, const std::vector<std::string>& variants) const {
    const Row* best = nullptr;
    for (const std::string& variant : variants) {
        const Row* row = find(part, variant);
        if (row != nullptr && (best == nullptr || row->seconds() < best->seconds())) best = row;
    }
    return best;
}

}  // namespace larmor::lab
