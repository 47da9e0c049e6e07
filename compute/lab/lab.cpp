#include "lab/lab.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <tuple>

#include "cpu/host.h"
#include "lab/ceilings.h"
#include "lab/own_kernel.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

void checkRange(const Study& study, const Knob& knob, Count value) {
    const Place place{.key = study.name + ": " + knob.name};
    if (value < knob.least) throw InputError(place, fmt::format("expected {} or more, not {}", knob.least, value));
    if (value > knob.limit)
        throw InputError(place,
                         fmt::format("{} is past the limit of {}", withSeparators(value), withSeparators(knob.limit)));
}

Workbench openWorkbench(const LabSettings& settings) {
    const bool cuda = openBackend({settings.backend, settings.device}).backend->isCuda();
    return {cuda ? openGpu(settings.device) : nullptr, settings.device, Cores(settings.threads)};
}

Report emptyReport(const Workbench& bench) {
    Report report{"",
                  LARMOR_VERSION,
                  fmt::format("{:%F}", fmt::gmtime(std::time(nullptr))),
                  {cpuName(), cpuCores(), simdLevel(), cpuCacheBytes()}};
    if (bench.gpu) bench.gpu->describe(report.machine);
    return report;
}

auto problemOf(const Row& row) {
    return std::tie(row.size, row.matrixRows);
}

void addSpeedUps(const Study& study, std::vector<Row>& rows) {
    for (Row& row : rows) {
        if (!row.counts() || row.operations == 0) continue;
        const std::string variant = study.baselineOf(row);
        const auto baseline = std::ranges::find_if(rows, [&](const Row& other) {
            return other.variant == variant && problemOf(other) == problemOf(row) && other.steps == row.steps &&
                   other.counts();
        });
        if (baseline == rows.end()) continue;
        row.baseline = baseline->label;
        row.speedUp = baseline->seconds() / row.seconds();
    }
}

}  // namespace

KnobValues resolveKnobs(const Assignment& assignment, double freeBytes, bool hasGpu) {
    const Study& study = *assignment.study;
    KnobValues values = assignment.knobs;
    for (const Knob& knob : study.knobs)
        checkRange(study, knob, values.try_emplace(knob.name, knob.usual).first->second);
    constexpr double usable = 0.9;
    const double bytesEach = study.bytesEach(values);
    for (const Knob& knob : study.knobs) {
        Count& value = values[knob.name];
        if (!knob.takesMemory || (knob.gpuOnly && !hasGpu)) continue;
        const auto most = Count(usable * freeBytes / (knob.memoryShare * bytesEach));
        if (!assignment.knobs.contains(knob.name)) {
            while (value > most / 2 && value > 1) value /= 2;
        }
        if (value <= most) continue;
        throw InputError(
            {.key = study.name + ": " + knob.name},
            fmt::format("{} needs {}, which is past the limit of free memory; about {} would fit",
                        withSeparators(value), withPrefix(double(value) * knob.memoryShare * bytesEach, "B"),
                        ratio(double(most))));
    }
    return values;
}

Report runLab(const std::vector<Assignment>& assignments, const LabSettings& settings, const Progress& progress,
              const std::function<void(const Report&)>& studyDone) {
    for (const Assignment& assignment : assignments) std::ranges::for_each(assignment.kernels, checkOwnKernel);
    const Workbench bench = openWorkbench(settings);
    Report report = emptyReport(bench);
    double share = 0;
    std::string doing = "This machine's ceilings";
    const auto poll = [&] {
        if (progress) progress(share, doing);
    };
    RowMeter meter(bench, report.machine, settings.method, poll);

    // Everything is planned first, so that a size that does not fit is refused at once.
    const double freeBytes = std::min(availableHostBytes(), bench.gpu ? bench.gpu->freeBytes() : HUGE_VAL);
    std::vector<std::vector<Row>> plans;
    std::size_t total = 1;
    for (const Assignment& assignment : assignments) {
        plans.push_back(
            assignment.study->plan(resolveKnobs(assignment, freeBytes, bench.gpu != nullptr), report.machine));
        std::erase_if(plans.back(), [&](const Row& row) { return row.cuda && !bench.gpu; });
        total += plans.back().size();
    }
    if (!settings.method.once) report.ceilings = measureCeilings(bench, report.machine, poll);

    for (std::size_t i = 0; i < plans.size(); ++i) {
        const Study& study = *assignments[i].study;
        std::unique_ptr<Problem> problem;
        const Row* last = nullptr;
        for (Row& row : plans[i]) {
            share += 1 / double(total);
            doing = fmt::format("{}: {}, size {}", row.study, row.label, withSeparators(row.size));
            poll();
            if (last == nullptr || problemOf(row) != problemOf(*last)) {
                problem.reset();  // or two would be in memory at once
                problem = study.prepare(bench, row);
            }
            const Variant& variant = *study.variant(row.variant);
            meter.measure(row, variant, problem->job(variant, row));
            if (row.counts()) placeUnderCeiling(row, variant.runs, report);
            last = &row;
        }
        problem.reset();
        addSpeedUps(study, plans[i]);
        report.rows.insert(report.rows.end(), plans[i].begin(), plans[i].end());
        for (const OwnKernel& kernel : assignments[i].kernels) {
            doing = kernel.name;
            measureOwnKernel(kernel, report, settings, poll);
        }
        if (studyDone) studyDone(report);
    }
    return report;
}

}  // namespace larmor::lab
