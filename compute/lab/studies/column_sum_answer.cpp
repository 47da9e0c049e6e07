#include <fmt/format.h>

#include <algorithm>

#include "backend/backend.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

const std::vector<std::string> ourKernels{"thread-per-column", "tree", "tree-padded", "warp-per-column", "wide-loads"};

std::vector<WarpAccess> columnAccesses(Count rows) {
    if (rows < warpThreads) return {};
    const Matrix plain{nullptr, warpThreads, int(rows), int(rows)};
    const Matrix padded{nullptr, warpThreads, int(rows), int(paddedRows(rows))};
    const auto under = [](const char* label, const auto& indexOf) {
        std::array<Count, warpThreads> floats{};
        for (int lane = 0; lane < warpThreads; ++lane) floats[lane] = indexOf(lane);
        return accessOf(label, floats);
    };
    return {under("A thread a column", [&](int lane) { return plain.indexOf(0, lane); }),
            under("A warp down the second column", [&](int lane) { return plain.indexOf(lane, 1); }),
            under("The same, padded", [&](int lane) { return padded.indexOf(lane, 1); })};
}

void explainKernels(const Results& results, Paragraphs& text) {
    const auto find = [&](const char* variant) { return results.find("main", variant); };
    const Row* thread = find("thread-per-column");
    const Row* tree = find("tree");
    const Row* padded = find("tree-padded");
    const Row* warp = find("warp-per-column");
    const Row* wide = find("wide-loads");
    if (std::ranges::count(std::array{thread, tree, padded, warp, wide}, nullptr) > 0) return;
    text.push_back(
        fmt::format("A sum does one addition for each float that it reads, so what matters is how it reads. With a "
                    "thread a column, a warp's loads are a whole column apart: that takes {}. "
                    "With 64 threads side by side down each column, and a tree to join them, it is {} that.",
                    timeOf(*thread), comparedWith(*tree, *thread)));
    text.push_back(fmt::format(
        "With each column padded to a multiple of 128 bytes, the tree is {} before. {}", comparedWith(*padded, *tree),
        tree->matrixRows % floatsInSector == 0
            ? fmt::format("Columns of {} floats already start on a sector.", withSeparators(tree->matrixRows))
            : "Without it, most columns start within a sector, and a warp touches five for four."));
    text.push_back(
        fmt::format("A warp a column needs no shared memory and no barrier, and is {} the tree. With 16-byte loads it "
                    "is {} the tree.",
                    comparedWith(*warp, *tree), comparedWith(*wide, *tree)));
}

void explainBest(const Results& results, Paragraphs& text) {
    const Row* best = results.fastest("main", ourKernels);
    const Row* cub = results.find("main", "cub");
    if (best == nullptr || cub == nullptr) return;
    text.push_back(fmt::format("The best of these takes {}, which is {} CUB's segmented reduce.", timeOf(*best),
                               comparedWith(*best, *cub)));
    if (best->ceiling == "copy") {
        text.back() += fmt::format(" It reads at {} of the speed of a copy{}.", percent(best->share),
                                   best->share > 0.85 ? ", so little is left to gain" : "");
    }
}

void explainSumsOnCpu(const Results& results, Paragraphs& text) {
    const Row* scalar = results.find("main", "cpu-scalar");
    const Row* simd = results.find("main", "cpu-simd");
    const Row* all = results.find("main", "cpu-all-cores");
    if (scalar == nullptr || simd == nullptr || all == nullptr) return;
    text.push_back(fmt::format(
        "On the CPU, the plain loop takes {}, as each addition waits for the last. With 32 partial sums it is {} that, "
        "and on {}, {} that.",
        timeOf(*scalar), comparedWith(*simd, *scalar), counted(all->threads, "core"), comparedWith(*all, *scalar)));
}

}  // namespace

std::vector<Chart> columnSumCharts(const Results& results) {
    const Study& study = columnSumStudy();
    const Row first = results.rows().empty() ? Row{} : *results.rows().front();
    const std::string size = counted(first.matrixRows, "row") + " × " + counted(first.size, "column");
    Chart kernels{ChartKind::Bars, "Kernels", "Six ways to sum the columns on the GPU", size};
    study.addBars(kernels, results, "main", ourKernels);
    study.addBars(kernels, results, "main", {"cub"});
    Chart cpu{ChartKind::Bars, "CPU and GPU", "The CPU's loops beside the GPU's", size};
    study.addBars(cpu, results, "main", {"cpu-scalar", "cpu-simd", "cpu-all-cores", "thread-per-column", "wide-loads"});

    Chart sizes{ChartKind::Sweep,
                "Size",
                "The rate against the number of columns",
                counted(first.matrixRows, "row"),
                {"columns"},
                {"bytes a second", "B/s"}};
    for (const Row* row : results.rows()) {
        if (row->part == "sizes") sizes.addLine(row->label, {row}, sizeOf, &Row::bytes);
    }
    const auto roofed =
        results.findEach("main", {"thread-per-column", "cub", "wide-loads", "cpu-scalar", "cpu-all-cores"});
    return {kernels,
            cpu,
            sectorChart("What one warp touches with its first load", columnAccesses(first.matrixRows)),
            sizes,
            blockSizeChart(results, size),
            rooflineOf(results.report(), roofed)};
}

Paragraphs columnSumAnswer(const Results& results) {
    Paragraphs text;
    for (const auto explain : {explainKernels, explainBest, explainSumsOnCpu}) explain(results, text);
    return text;
}

}  // namespace larmor::lab
