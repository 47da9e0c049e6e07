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
    Answer answer(results, "main");
    answer.say(
        "A sum does one addition for each float that it reads, so what matters is how it reads. With a thread a "
        "column, a warp's loads are a whole column apart: that takes <time thread-per-column>. With 64 threads side by "
        "side down each column, and a tree to join them, it is <against tree thread-per-column> that.");
    answer.say("With each column padded to a multiple of 128 bytes, the tree is <against tree-padded tree> before.");
    if (const Row* tree = answer["tree"])
        answer.add(tree->matrixRows % floatsInSector == 0
                       ? "These columns already start on a sector."
                       : "Without it, most columns start within a sector, and a warp touches five for four.");
    answer.say(
        "A warp a column needs no shared memory and no barrier, and is <against warp-per-column tree> the tree. With "
        "16-byte loads it is <against wide-loads tree> the tree.");
    if (const Row* best = results.fastest("main", ourKernels)) {
        answer.say(fmt::format("The best of these takes <time {0}>, which is <against {0} cub> CUB's segmented reduce.",
                               best->variant));
        if (best->ceiling == "copy")
            answer.add(fmt::format("It reads at {} of the speed of a copy.", percent(best->share)));
    }
    answer.say(
        "On the CPU, the plain loop takes <time cpu-scalar>, as each addition waits for the last. With 32 partial sums "
        "it is <against cpu-simd cpu-scalar> that, and on <cores cpu-all-cores>, <against cpu-all-cores cpu-scalar> "
        "that.");
    return answer.text;
}

}  // namespace larmor::lab
