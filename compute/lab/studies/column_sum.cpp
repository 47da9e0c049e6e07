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
            {"tree", "64×4 blocks, shared-memory tree", Runs::Gpu, "column_tree.cuh", "sumByTree", plain},
            padded({"tree-padded", "The tree, padded columns", Runs::Gpu, "column_tree.cuh", "sumByTree"}),
            {"warp-per-column", "A warp a column, shuffles", Runs::Gpu, "column_warp.cuh", "sumByWarp", plain},
            padded({"wide-loads", "A warp a column, 16-byte loads", Runs::Gpu, "column_wide.cuh", "sumByWideLoads"}),
            {"cub", "CUB's segmented reduce", Runs::Gpu, "column_cub.cuh", "sumByCub", cub,
             "check(@KERNEL@(matrix, sums.data(), starts.data(), scratch.data(), bytes, nullptr));"},
            {"cpu-scalar", "CPU, scalar loop", Runs::Scalar, "column_loop.h", "sumColumns", plain},
            {"cpu-simd", "CPU, SIMD on one core", Runs::Simd, "column_lanes.h", "sumColumnsInLanes", plain},
            {"cpu-all-cores", "CPU, SIMD on all cores", Runs::AllCores, "column_lanes.h", "sumColumnsInLanes", plain}};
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
