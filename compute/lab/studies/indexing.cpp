#include <algorithm>
#include <cmath>

#include "lab/cpu_loops.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"

namespace larmor::lab {
namespace {

/// For a trial, a large grid shrinks with the work; a small one keeps its threads, and each has less to do.
Launch partOf(Launch launch, double share) {
    constexpr Count smallGrid = 1024;
    if (share == 1 || launch.grid.volume() <= smallGrid) return launch;
    const Count blocks = std::max(smallGrid, shareOf(launch.grid.volume(), share));
    launch.grid.y = std::min(launch.grid.y, blocks);
    launch.grid.x = blocks / launch.grid.y;
    return launch;
}

class AddInPlace final : public Problem {
public:
    AddInPlace(const Workbench& bench, const Row& row) : bench_(bench), a_(bench, row.size), b_(bench, row.size) {
        b_.generate(valueB);
        if (bench.gpu) b_.upload();
    }

    Job job(const Variant& variant, Row& row) override {
        const bool staysOnDevice = variant.runs == Runs::Gpu;
        Job job = jobFilling(a_, variant, valueOfSum);
        job.reset = [=, this] {  // the output is an input too
            a_.generate(valueA);
            if (staysOnDevice) a_.upload();
        };
        if (!row.cuda) {
            job.loop = std::bind_front(loopsOf(variant.runs == Runs::Scalar).addInPlace, a_.host(), b_.host());
            job.items = row.size;
            return job;
        }
        const Kernel* kernel = job.kernel = &variant.kernelOn(*bench_.gpu);
        if (staysOnDevice) {
            job.queue = [=, this, &row](double share) {
                kernel->launch(partOf(row.launch, share), a_.device(), b_.device(), shareOf(row.size, share));
            };
        } else if (variant.name.ends_with("copies")) {
            job.queue = [=, this, &row](double) { copyAndAdd(*kernel, row, a_.device(), b_.device()); };
        } else {
            job.queue = [=, this, &row](double) {
                copyAndAdd(*kernel, row, bench_.gpu->allocate(a_.bytes())->data(),
                           bench_.gpu->allocate(b_.bytes())->data());
            };
        }
        return job;
    }

private:
    void copyAndAdd(const Kernel& kernel, const Row& row, void* a, void* b) const {
        Gpu& gpu = *bench_.gpu;
        gpu.copy(a, a_.host(), a_.bytes());
        gpu.copy(b, b_.host(), b_.bytes());
        kernel.launch(row.launch, a, b, row.size);
        gpu.copy(a_.host(), a, a_.bytes());
        gpu.wait();
    }

    const Workbench& bench_;
    Array a_;
    Array b_;
};

std::vector<Variant> indexingVariants() {
    const std::string copies =
        "a.upload();\n        b.upload();\n        @KERNEL@<<<@LAUNCH@>>>(a.data(), b.data(), n);\n        "
        "a.download();";
    const std::string allocation = "a.reallocate();\n        b.reallocate();\n        " + copies;
    std::vector<Variant> all;
    for (const auto& [name, index] :
         {std::pair<std::string, std::string>("coalesced", "Coalesced"), {"formula", "Formula"}}) {
        const std::string kernel = "addInPlace<" + index + "Index>";
        all.push_back({name, index + " index", Runs::Gpu, "add_in_place.cuh", kernel});
        all.push_back(
            {name + "-copies", index + ", with copies", Runs::GpuWithCopies, "add_in_place.cuh", kernel, "", copies});
        all.push_back({name + "-allocation", index + ", with allocation and copies", Runs::GpuWithCopies,
                       "add_in_place.cuh", kernel, "", allocation});
    }
    all.push_back({"cpu-scalar", "CPU, scalar loop", Runs::Scalar, "add_in_place_loop.h", "addInPlaceLoop"});
    all.push_back({"cpu-simd", "CPU, SIMD on one core", Runs::Simd, "add_in_place_loop.h", "addInPlaceLoop"});
    return all;
}

std::vector<Row> indexingPlan(const KnobValues& knobs, const Machine& /*machine*/) {
    const Count size = knobs.at("size");
    std::vector<Row> rows;
    const auto add = [&](const char* part, const std::string& variant, const Launch& launch) {
        Row& row = rows.emplace_back(indexingStudy().row(part, variant, size, launch));
        row.operations = double(size);
        row.footprint = 8.0 * double(size);
        row.bytes = 12.0 * double(size);
    };
    const Count blocks = launchCovering(size, 512).grid.x;
    const Count squares = launchCovering(size, 256).grid.x;
    const auto side = Count(std::ceil(std::sqrt(double(squares))));
    const Launch alongY{{1, blocks}, {512}};
    const Launch chosen{{knobs.at("blocks"), knobs.at("blocks-y")}, {knobs.at("block-size"), knobs.at("block-y")}};
    std::vector<std::string> seen;
    for (const Launch& launch : {Launch{{1}, {1}}, Launch{{1}, {32}}, Launch{{1}, {512}}, Launch{{16}, {512}},
                                 Launch{{blocks}, {512}}, Launch{{blocks}, {1, 512}}, Launch{{squares}, {16, 16}},
                                 Launch{{blocks}, {8, 8, 8}}, Launch{{side, side}, {16, 16}}, alongY, chosen}) {
        if (std::ranges::count(seen, textOf(launch)) > 0) continue;  // as some are at small sizes
        seen.push_back(textOf(launch));
        for (const char* variant : {"coalesced", "formula"}) add("launches", variant, launch);
    }
    for (const Variant& variant : indexingStudy().variants) add("overheads", variant.name, alongY);
    return rows;
}

}  // namespace

const Study& indexingStudy() {
    static const Study study{
        .name = "indexing",
        .title = "Indexing and coalescing",
        .question = "Why is one block of one thread my fastest launch?",
        .summary =
            "A[i] += B[i], with a coalesced index and with the formula i = y·blockDim.z + z + "
            "gridDim.y·blockDim.y·blockDim.z·x, where x = blockIdx.x·blockDim.x + threadIdx.x, and likewise y and z.",
        .knobs = {{"size", "Elements", 2'000'000, 0, 1LL << 32, true},
                  {"blocks", "Your launch: blocks, x", 64, 1, 16'777'216, false, true},
                  {"blocks-y", "Blocks, y", 4, 1, 65'535, false, true},
                  {"block-size", "Threads a block, x", 256, 1, 1024, false, true},
                  {"block-y", "Threads a block, y", 1, 1, 1024, false, true}},
        .variants = indexingVariants(),
        .partTitles = {{"launches", "By launch"}, {"overheads", "By what is timed"}},
        .gpuCall = "@KERNEL@<<<@LAUNCH@>>>(a.data(), b.data(), n);",
        .cpuCall = "@KERNEL@(a.data(), b.data(), first, last);",
        .bytesEach = [](const KnobValues&) { return 16.0; },  // one row allocates both arrays again
        .plan = indexingPlan,
        .prepare = makeProblem<AddInPlace>,
        .baselineOf = [](const Row&) { return "cpu-scalar"; },
        .charts = indexingCharts,
        .explain = indexingAnswer};
    return study;
}

}  // namespace larmor::lab
