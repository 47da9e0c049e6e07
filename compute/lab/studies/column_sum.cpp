#include <cmath>
#include <utility>

#include "backend/backend.h"
#include "lab/cpu_loops.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"

namespace larmor::lab {
namespace {

class ColumnSum final : public Problem {
public:
    ColumnSum(const Workbench& bench, const Row& row)
        : bench_(bench),
          columns_(row.size),
          rows_(row.matrixRows),
          values_(bench, columns_ * paddedRows(rows_)),
          sums_(bench, columns_),
          expected_(columns_) {
        bench.cores.run(0, columns_, [&](Count first, Count last) {
            for (Count column = first; column < last; ++column) {
                for (Count i = 0; i < rows_; ++i) expected_[column] += element(i, column);
            }
        });
    }

    Job job(const Variant& variant, Row& row) override {
        layOut(variant.padded ? paddedRows(rows_) : rows_);
        Job job = jobFilling(sums_, variant, [this](Count column) { return expected_[column]; });
        const Matrix matrix{row.cuda ? values_.device() : values_.host(), columns_, int(rows_), int(pitch_)};
        if (!row.cuda) {
            job.loop = std::bind_front(loopsOf(variant.runs == Runs::Scalar).sumColumns, matrix, sums_.host());
            job.items = columns_;
        } else if (variant.name == "cub") {
            job.queue = [run = bench_.gpu->cubColumnSum(matrix, sums_.device(), row)](double) { run(); };
        } else {
            job.kernel = &variant.kernelOn(*bench_.gpu);
            job.queue = [this, &row, matrix, kernel = job.kernel](double share) {
                // A trial takes fewer rows, and below one row, fewer columns.
                Matrix part = matrix;
                part.rows = int(shareOf(rows_, share));
                Launch launch = row.launch;
                launch.grid.x = shareOf(launch.grid.x, std::min(1.0, share * double(std::max<Count>(rows_, 1))));
                kernel->launch(launch, part, sums_.device());
            };
        }
        return job;
    }

private:
    int element(Count row, Count column) const { return sampleValue(column * rows_ + row, 0, 4); }

    /// The padding is NaN, which spoils any sum that strays into it.
    void layOut(Count pitch) {
        if (std::exchange(pitch_, pitch) == pitch) return;
        bench_.cores.run(0, columns_, [&](Count first, Count last) {
            float* values = values_.host();
            for (Count column = first; column < last; ++column) {
                for (Count i = 0; i < pitch; ++i)
                    values[column * pitch + i] = i < rows_ ? float(element(i, column)) : NAN;
            }
        });
        if (bench_.gpu) bench_.gpu->copy(values_.device(), values_.host(), columns_ * pitch * sizeof(float));
    }

    const Workbench& bench_;
    Count columns_;
    Count rows_;
    Count pitch_ = -1;
    Array values_;
    Array sums_;
    std::vector<int> expected_;
};

Launch columnLaunch(const std::string& variant, Count columns, Count blockSize) {
    if (variant.starts_with("tree")) return {launchCovering(columns, 4).grid, {64, 4}};
    if (variant == "thread-per-column") return launchCovering(columns, blockSize);
    return variant == "cub" ? Launch{} : launchCovering(columns * warpThreads, wholeWarps(int(blockSize)));
}

std::vector<Row> columnSumPlan(const KnobValues& knobs, const Machine& /*machine*/) {
    const Count columns = knobs.at("size");
    std::vector<Row> rows;
    const auto add = [&](const char* part, const std::string& variant, Count size, Count blockSize) {
        Row& row = rows.emplace_back(columnSumStudy().row(part, variant, size, columnLaunch(variant, size, blockSize)));
        row.matrixRows = knobs.at("rows");
        row.operations = double(size) * double(row.matrixRows);
        row.bytes = row.footprint = 4 * (row.operations + double(size));
    };
    const Count blockSize = knobs.at("block-size");
    for (const Variant& variant : columnSumStudy().variants) add("main", variant.name, columns, blockSize);
    for (const char* variant : {"thread-per-column", "warp-per-column", "wide-loads"}) {
        for (const Count block : sweptBlockSizes) add("block-sizes", variant, columns, block);
    }
    for (int shift = 10; shift >= 0; shift -= 2) {
        for (const char* variant : {"thread-per-column", "tree", "cub", "wide-loads"}) {
            if (columns >> shift > 0) add("sizes", variant, columns >> shift, blockSize);
        }
    }
    return rows;
}

std::vector<Variant> columnSumVariants() {
    const std::string plain = "const int pitch = rows;";
    const auto padded = [](Variant variant) {
        variant.setUp = "const int pitch = (rows + 31) / 32 * 32;";
        variant.padded = true;
        return variant;
    };
    const std::string cub = plain + R"(
    Array<long long> starts(n + 1);
    for (long long column = 0; column <= n; ++column) starts[column] = column * pitch;
    starts.upload();
    size_t bytes = 0;
    check(sumByCub({nullptr, n}, nullptr, nullptr, nullptr, bytes, nullptr));
    Array<char> scratch(bytes);)";
    return {{"thread-per-column", "A thread a column", Runs::Gpu, "column_thread.cuh", "sumByThread", plain},
            {"tree", "64 threads a column", Runs::Gpu, "column_tree.cuh", "sumByTree", plain},
            padded({"tree-padded", "64 threads a column, padded", Runs::Gpu, "column_tree.cuh", "sumByTree"}),
            {"warp-per-column", "A warp a column", Runs::Gpu, "column_warp.cuh", "sumByWarp", plain},
            padded({"wide-loads", "A warp a column, 16-byte loads", Runs::Gpu, "column_wide.cuh", "sumByWideLoads"}),
            {"cub", "NVIDIA's CUB library", Runs::Gpu, "column_cub.cuh", "sumByCub", cub,
             "check(@KERNEL@(matrix, sums.data(), starts.data(), scratch.data(), bytes, nullptr));"},
            {"cpu-scalar", "CPU, scalar loop", Runs::Scalar, "column_loop.h", "sumColumns", plain},
            {"cpu-simd", "CPU, SIMD on one core", Runs::Simd, "column_lanes.h", "sumColumnsInLanes", plain},
            {"cpu-all-cores", "CPU, SIMD on all cores", Runs::AllCores, "column_lanes.h", "sumColumnsInLanes", plain}};
}

std::vector<WarpAccess> columnAccesses(Count rows) {
    if (rows < warpThreads) return {};
    const Matrix plain{nullptr, warpThreads, int(rows), int(rows)};
    const Matrix padded{nullptr, warpThreads, int(rows), int(paddedRows(rows))};
    return {accessOf("A thread a column", [&](int lane) { return plain.indexOf(0, lane); }),
            accessOf("A warp down the second column", [&](int lane) { return plain.indexOf(lane, 1); }),
            accessOf("The same, with columns padded to 128 bytes", [&](int lane) { return padded.indexOf(lane, 1); })};
}

std::vector<Chart> columnSumCharts(const Results& results) {
    Charts charts(columnSumStudy(), {results, "main"}, "column");
    charts.bars({"Kernels", "Six ways to sum the columns on the GPU",
                 "A warp down each column reads neighbouring floats together. That is <against warp-per-column "
                 "thread-per-column> a thread a column, and <against warp-per-column cub> CUB.",
                 "A warp is 32 threads that run as one; 64 join their sums by a tree in shared memory. Padding starts "
                 "each column on a multiple of 128 bytes."},
                "main", {"thread-per-column", "tree", "tree-padded", "warp-per-column", "wide-loads", "cub"});
    charts.bars({"CPU and GPU", "The CPU's loops beside the GPU's",
                 "With the matrix already on the card, a warp a column is <against wide-loads cpu-scalar> the plain "
                 "CPU loop, and <against wide-loads cpu-all-cores> <cores cpu-all-cores> with SIMD."},
                "main", {"cpu-scalar", "cpu-simd", "cpu-all-cores", "thread-per-column", "wide-loads"});
    charts.sectors("What one warp touches with its first load",
                   "Threads a column apart need a sector each; threads side by side down one column share them.",
                   columnAccesses(results.rows().empty() ? 0 : results.rows().front()->matrixRows));
    charts.lines({"Size", "The rate against the number of columns",
                  "A thread a column needs many columns to fill the card. With <size wide-loads@first>, it is <against "
                  "thread-per-column@first wide-loads@first> a warp a column; with <size wide-loads>, it is <against "
                  "thread-per-column wide-loads> that."},
                 "sizes", {}, {{"bytes a second", "B/s"}, &Row::bytes});
    charts.blockSizes("With few columns, large blocks leave some multiprocessors idle. With a thread a column,",
                      "thread-per-column");
    charts.roofline(
        "One addition for every 4 bytes puts a sum under the sloping lines. A warp a column reaches <ceiling "
        "wide-loads>.",
        "main", {"thread-per-column", "cub", "wide-loads", "cpu-scalar", "cpu-all-cores"});
    return charts.all;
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
    answer.call("best",
                results.fastest("main", {"thread-per-column", "tree", "tree-padded", "warp-per-column", "wide-loads"}));
    answer.say("The best of these takes <time best>, which is <against best cub> CUB's segmented reduce.");
    answer.add("It reaches <ceiling best>.");
    answer.say(
        "On the CPU, the plain loop takes <time cpu-scalar>, as each addition waits for the last. With 32 partial sums "
        "it is <against cpu-simd cpu-scalar> that, and on <cores cpu-all-cores>, <against cpu-all-cores cpu-scalar> "
        "that.");
    return answer.text;
}

}  // namespace

const Study& columnSumStudy() {
    static const Study study{
        .name = "column-sum",
        .title = "A reduction: column sums",
        .question = "How do I speed up a reduction?",
        .summary = "The sum of each column of a column-major matrix of floats.",
        // A million rows of up to 16 still sum exactly in float32.
        .knobs = {{"size", "Columns", 60'000, 0, 100'000'000, true},
                  {"rows", "Rows", 1000, 0, 1'000'000},
                  blockSizeKnob},
        .variants = columnSumVariants(),
        .gpuCall = "@KERNEL@<<<@LAUNCH@>>>(matrix, sums.data());",
        .cpuCall = "@KERNEL@(matrix, sums.data(), first, last);",
        .bytesEach = [](const KnobValues& knobs) { return 4.0 * double(paddedRows(knobs.at("rows"))) + 16; },
        .plan = columnSumPlan,
        .prepare = makeProblem<ColumnSum>,
        .baselineOf = [](const Row&) { return "cpu-scalar"; },
        .charts = columnSumCharts,
        .explain = columnSumAnswer};
    return study;
}

}  // namespace larmor::lab
