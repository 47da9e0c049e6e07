#include <fmt/format.h>

#include <algorithm>

#include "backend/backend.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

/// The first warp of the first block.
template <class Index>
WarpAccess accessUnder(const std::string& label, const Launch& launch) {
    const Triple& block = launch.block;
    std::vector<Count> floats;
    for (Count lane = 0; lane < std::min<Count>(warpThreads, block.volume()); ++lane) {
        const Triple thread{lane % block.x, lane / block.x % block.y, lane / (block.x * block.y)};
        floats.push_back(Index::of({thread, {0, 0, 0}, block, launch.grid}));
    }
    return accessOf(label, floats);
}

/// The coalesced row at the same launch, if it counts.
const Row* coalescedBeside(const Results& results, const Row& formula) {
    for (const Row* row : results.all("launches", "coalesced")) {
        if (row->counts() && textOf(row->launch) == textOf(formula.launch)) return row;
    }
    return nullptr;
}

const Row* fastestLaunch(const Results& results, const std::string& variant) {
    std::vector<const Row*> rows = results.all("launches", variant);
    std::erase_if(rows, [](const Row* row) { return !row->counts(); });
    return rows.empty() ? nullptr : std::ranges::min(rows, {}, &Row::seconds);
}

void explainOneThread(const Results& results, Paragraphs& text) {
    const Row* best = fastestLaunch(results, "coalesced");
    if (best == nullptr) return;
    const Row& lone = *results.all("launches", "coalesced").front();
    if (!lone.counts()) {
        text.push_back(fmt::format("One thread gave no time to compare. The best launch, {}, takes {}.",
                                   textOf(best->launch), timeOf(*best)));
    } else if (differ(lone, *best)) {
        text.push_back(
            fmt::format("It is not. One thread takes {}, which is {} the best launch, {}, at {}. If it wins for you, "
                        "check that the larger launches ran at all, and that "
                        "the timer waited for the kernel.",
                        timeOf(lone), comparedWith(lone, *best), textOf(best->launch), timeOf(*best)));
    } else {
        text.push_back(
            fmt::format("At this size it is as fast as any, at {}: there is so little to add that the launch itself is "
                        "all that takes time.",
                        timeOf(lone)));
    }
}

void explainFormula(const Results& results, Paragraphs& text) {
    std::vector<std::string> same;
    const Row* worst = nullptr;
    const auto penalty = [&](const Row& row) { return row.seconds() / coalescedBeside(results, row)->seconds(); };
    for (const Row* row : results.all("launches", "formula")) {
        if (!row->counts() || coalescedBeside(results, *row) == nullptr) continue;
        if (indicesCoincide(row->launch)) {
            same.push_back(textOf(row->launch));
        } else if (worst == nullptr || penalty(*row) > penalty(*worst)) {
            worst = row;
        }
    }
    if (!same.empty()) {
        text.push_back(
            fmt::format("The formula gives each thread its coalesced index wherever a launch extends in x alone, or "
                        "the grid in x and the block in y alone: {}.",
                        fmt::join(same, "; ")));
    }
    if (worst == nullptr) return;
    const Row& coalesced = *coalescedBeside(results, *worst);
    text.push_back(
        fmt::format("Elsewhere it puts a warp's threads apart. It fares worst at {}, where a warp touches {} sectors "
                    "in place of {}: {} is {} the coalesced index.",
                    textOf(worst->launch), accessUnder<FormulaIndex>("", worst->launch).sectors.size(),
                    accessUnder<CoalescedIndex>("", worst->launch).sectors.size(), timeOf(*worst),
                    comparedWith(*worst, coalesced)));
}

void explainOverheads(const Results& results, Paragraphs& text) {
    const Row* cpu = results.find("overheads", "cpu-scalar");
    const Row* simd = results.find("overheads", "cpu-simd");
    if (cpu == nullptr || simd == nullptr) return;
    const Row* kernel = results.find("overheads", "coalesced");
    const Row* whole = results.find("overheads", "coalesced-allocation");
    const Row* formula = results.find("overheads", "formula-allocation");
    if (kernel != nullptr && whole != nullptr && formula != nullptr) {
        text.push_back(
            fmt::format("Time the allocation and the copies too, and the job takes {}, of which the kernel is {}. The "
                        "formula then looks {} the coalesced index, and the GPU {} the CPU loop.",
                        timeOf(*whole), percent(kernel->seconds() / whole->seconds()), comparedWith(*formula, *whole),
                        comparedWith(*whole, *cpu)));
    }
    text.push_back(fmt::format("One CPU core takes {}, or {} with SIMD.", timeOf(*cpu), timeOf(*simd)));
}

}  // namespace

bool indicesCoincide(const Launch& launch) {
    // Both are linear in each coordinate, so one step along each that has room for it decides.
    for (Count Triple::* axis : {&Triple::x, &Triple::y, &Triple::z}) {
        Triple step{0, 0, 0};
        step.*axis = 1;
        const Thread inBlock{step, {0, 0, 0}, launch.block, launch.grid};
        const Thread inGrid{{0, 0, 0}, step, launch.block, launch.grid};
        if (launch.block.*axis > 1 && FormulaIndex::of(inBlock) != CoalescedIndex::of(inBlock)) return false;
        if (launch.grid.*axis > 1 && FormulaIndex::of(inGrid) != CoalescedIndex::of(inGrid)) return false;
    }
    return true;
}

std::vector<Chart> indexingCharts(const Results& results) {
    const std::string size = results.rows().empty() ? "" : counted(results.rows().front()->size, "element");
    Chart launches{ChartKind::Bars, "Launches", "The kernel alone, by blocks × threads a block", size};
    launches.note = "An = marks a launch at which the two indices coincide.";
    std::vector<WarpAccess> accesses;
    for (const Row* row : results.rows()) {
        if (row->part != "launches") continue;
        const std::string shape = textOf(row->launch);
        launches.addBar(row->label, (indicesCoincide(row->launch) ? "=  " : "") + shape, row);
        if (row->variant != "formula" || row->launch.grid.volume() == 1) continue;
        if (accesses.empty()) accesses.push_back(accessUnder<CoalescedIndex>("Coalesced, any launch", row->launch));
        accesses.push_back(accessUnder<FormulaIndex>("Formula, " + shape, row->launch));
    }

    Chart overheads{ChartKind::Bars, "With copies", "Allocation and copies hide the kernel", size};
    for (const Family& timed :
         {Family{"", "Kernel alone"}, {"-copies", "With copies"}, {"-allocation", "With allocation and copies"}}) {
        overheads.addBar("Coalesced index", timed.label, results.last("overheads", "coalesced" + timed.name));
        overheads.addBar("Formula index", timed.label, results.last("overheads", "formula" + timed.name));
    }
    indexingStudy().addBars(overheads, results, "overheads", {"cpu-scalar", "cpu-simd"});
    if (const Row* row = results.last("overheads", "formula"))
        overheads.note = "The launch is " + textOf(row->launch) + ".";

    std::vector<const Row*> roofed;
    for (const char* variant : {"coalesced", "formula", "coalesced-copies", "cpu-scalar", "cpu-simd"})
        roofed.push_back(results.find("overheads", variant));
    return {launches, overheads, sectorChart("What the first warp touches when it loads B[i]", accesses),
            rooflineOf(results.report(), roofed)};
}

Paragraphs indexingAnswer(const Results& results) {
    Paragraphs text;
    for (const auto explain : {explainOneThread, explainFormula, explainOverheads}) explain(results, text);
    return text;
}

}  // namespace larmor::lab
