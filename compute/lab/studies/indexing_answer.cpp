#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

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
    std::vector<Count> floats(std::min<Count>(warpThreads, launch.block.volume()));
    for (Count lane = 0; lane < std::ssize(floats); ++lane) floats[lane] = Index::of(threadOf(launch, lane));
    return accessOf(label, floats);
}

/// The coalesced row at the same launch, if it counts.
const Row* coalescedBeside(const Results& results, const Row& formula) {
    for (const Row* row : results.all("launches", "coalesced")) {
        if (row->counts() && textOf(row->launch) == textOf(formula.launch)) return row;
    }
    return nullptr;
}

void explainOneThread(Answer& answer) {
    std::vector<const Row*> rows = answer.results.rows();
    std::erase_if(rows, [](const Row* row) { return row->part != "launches" || !row->counts(); });
    if (rows.empty()) return;
    const Row &best = *std::ranges::min(rows, {}, &Row::seconds), &lone = *rows.front();
    answer.say(fmt::format("The best launch, {}, takes {}.", inWords(best.launch), timeOf(best)));
    answer.add(lone.launch.threads() > 1 ? "One block of one thread gave no time to compare."
                                         : fmt::format("One block of one thread takes {}, which is {} that.",
                                                       timeOf(lone), comparedWith(lone, best)));
    answer.add(
        "If it wins for you, check that there is enough to add, that the larger launches ran at all, and that the "
        "timer waited for the kernel.");
}

void explainFormula(Answer& answer) {
    const Results& results = answer.results;
    std::vector<std::string> same;
    const Row* worst = nullptr;
    const Row* mildest = nullptr;  // among those whose blocks still take neighbouring elements
    const auto penalty = [&](const Row& row) { return row.seconds() / coalescedBeside(results, row)->seconds(); };
    for (const Row* row : results.all("launches", "formula")) {
        if (!row->counts() || coalescedBeside(results, *row) == nullptr) continue;
        if (indicesCoincide(row->launch)) {
            same.push_back(inWords(row->launch));
            continue;
        }
        if (worst == nullptr || penalty(*row) > penalty(*worst)) worst = row;
        if (row->launch.grid.y == 1 && (mildest == nullptr || penalty(*row) < penalty(*mildest))) mildest = row;
    }
    if (!same.empty()) {
        answer.say(
            fmt::format("The formula gives each thread its coalesced index wherever a launch extends in x alone, or "
                        "the grid in x and the block in y alone: {}.",
                        fmt::join(same, "; ")));
    }
    if (worst == nullptr || !isFaster(*coalescedBeside(results, *worst), *worst)) return;
    const Row& coalesced = *coalescedBeside(results, *worst);
    answer.say(
        fmt::format("Elsewhere it puts a warp's threads apart. It fares worst at {}, where a warp touches {} sectors "
                    "in place of {}: {} is {} the coalesced index.",
                    inWords(worst->launch), accessUnder<FormulaIndex>("", worst->launch).sectors.size(),
                    accessUnder<CoalescedIndex>("", worst->launch).sectors.size(), timeOf(*worst),
                    comparedWith(*worst, coalesced)));
    if (mildest == nullptr || penalty(*mildest) > penalty(*worst) / 2) return;
    answer.add(fmt::format(
        "At {} a warp is scattered too, but the rest of its block uses the same sectors while they are in L1, and it "
        "is {} the coalesced index.",
        inWords(mildest->launch), comparedWith(*mildest, *coalescedBeside(results, *mildest))));
}

}  // namespace

Thread threadOf(const Launch& launch, Count number) {
    const auto next = [&](Count extent) { return unsigned(std::exchange(number, number / extent) % extent); };
    const auto& [grid, block] = launch;
    return {{next(block.x), next(block.y), next(block.z)},
            {next(grid.x), next(grid.y), 0},
            {unsigned(block.x), unsigned(block.y), unsigned(block.z)},
            {unsigned(grid.x), unsigned(grid.y), 1}};
}

bool indicesCoincide(const Launch& launch) {
    // Both are linear in each coordinate, so one step along each decides.
    const auto& [grid, block] = launch;
    return std::ranges::all_of(
        std::array{Count(1), block.x, block.x * block.y, block.volume(), block.volume() * grid.x}, [&](Count number) {
            const Thread thread = threadOf(launch, number);
            return FormulaIndex::of(thread) == CoalescedIndex::of(thread);
        });
}

std::vector<Chart> indexingCharts(const Results& results) {
    const std::string size = results.rows().empty() ? "" : counted(results.rows().front()->size, "element");
    Chart launches{ChartKind::Bars, "Launches", "The kernel alone, at each shape of launch", size};
    std::vector<WarpAccess> accesses;
    for (const Row* row : results.rows()) {
        if (row->part != "launches") continue;
        const std::string shape = inWords(row->launch);
        launches.addBar(row->label, shape + (indicesCoincide(row->launch) ? " (same indices)" : ""), row);
        if (row->variant != "formula" || row->launch.grid.volume() == 1) continue;
        if (accesses.empty()) accesses.push_back(accessUnder<CoalescedIndex>("Coalesced, " + shape, row->launch));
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
        overheads.note = "The launch is " + inWords(row->launch) + ".";

    const auto roofed =
        results.findEach("overheads", {"coalesced", "formula", "coalesced-copies", "cpu-scalar", "cpu-simd"});
    return {launches, overheads, sectorChart("What the first warp touches when it loads B[i]", accesses),
            rooflineOf(results.report(), roofed)};
}

Paragraphs indexingAnswer(const Results& results) {
    Answer answer(results, "overheads");
    explainOneThread(answer);
    explainFormula(answer);
    answer.say(
        "Time the allocation and the copies too, and the job takes <time coalesced-allocation>, of which the kernel is "
        "<share coalesced coalesced-allocation>. The formula is then <against formula-allocation coalesced-allocation> "
        "the coalesced index, and the GPU <against coalesced-allocation cpu-scalar> the CPU loop.");
    answer.say("A plain loop on one CPU core takes <time cpu-scalar>, or <time cpu-simd> with SIMD.");
    return answer.text;
}

}  // namespace larmor::lab
