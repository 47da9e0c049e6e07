#include "lab/cpu_loops.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"

namespace larmor::lab {
namespace {

class VectorAdd final : public Problem {
public:
    VectorAdd(const Workbench& bench, const Row& row)
        : bench_(bench), a_(bench, row.size), b_(bench, row.size), c_(bench, row.size) {
        a_.generate(valueA);
        b_.generate(valueB);
        if (!bench.gpu) return;
        a_.upload();
        b_.upload();
    }

    Job job(const Variant& variant, Row& row) override {
        Job job = jobFilling(c_, variant, valueOfSum);
        if (!row.cuda) {
            job.loop =
                std::bind_front(loopsOf(variant.runs == Runs::Scalar).addVectors, a_.host(), b_.host(), c_.host());
            job.items = row.size;
            job.unit = 16;  // a cache line
            return job;
        }
        job.kernel = &variant.kernelOn(*bench_.gpu);
        job.queue = [this, &row, kernel = job.kernel](double share) {
            const Launch launch{{shareOf(row.launch.grid.x, share)}, row.launch.block};
            kernel->launch(launch, a_.device(), b_.device(), c_.device(), row.size);
        };
        if (variant.runs == Runs::Gpu) return job;

        std::vector<std::shared_ptr<void>> pins;
        for (const Array* array : {&a_, &b_, &c_}) {
            if (variant.name == "pinned") pins.push_back(bench_.gpu->pin(array->host(), array->bytes()));
        }
        job.queue = [this, pins, add = job.queue](double share) {
            a_.upload();
            b_.upload();
            add(share);
            c_.download();
        };
        return job;
    }

private:
    const Workbench& bench_;
    Array a_;
    Array b_;
    Array c_;
};

Launch addLaunch(const std::string& variant, Count size, Count blockSize) {
    if (variant == "blocks-of-one") return launchCovering(size, 1);
    if (variant == "one-block") return {{1}, {std::max<Count>(size, 1)}};
    return launchCovering(variant == "full-grid" ? size : (size + 3) / 4, blockSize);
}

std::vector<Row> vectorAddPlan(const KnobValues& knobs, const Machine& /*machine*/) {
    const Count largest = knobs.at("size");
    std::vector<Row> rows;
    const auto add = [&](const char* part, const std::string& variant, Count size, Count blockSize) {
        Row& row = rows.emplace_back(vectorAddStudy().row(part, variant, size, addLaunch(variant, size, blockSize)));
        row.operations = double(size);
        row.bytes = row.footprint = 12.0 * double(size);
    };
    // 8, 64, 256, 1,024, ... and the largest.
    for (Count size = std::min<Count>(8, largest);; size = std::min(size == 8 ? 64 : 4 * size, largest)) {
        for (const Variant& variant : vectorAddStudy().variants)
            add("sizes", variant.name, size, knobs.at("block-size"));
        // Far beyond any L2, but quicker to check than the largest.
        if (size == std::min<Count>(largest, 1 << 26)) {
            for (const char* variant : {"full-grid", "wide"}) {
                for (const Count block : sweptBlockSizes) add("block-sizes", variant, size, block);
            }
        }
        if (size == largest) break;
    }
    return rows;
}

const std::string addCall = "@KERNEL@<<<@LAUNCH@>>>(a.data(), b.data(), c.data(), n);";
const std::string addWithCopies = "a.upload();\n        b.upload();\n        " + addCall + "\n        c.download();";

}  // namespace

const Study& vectorAddStudy() {
    static const Study study{
        .name = "vector-add",
        .title = "Vector add: GPU against AVX",
        .question = "Why does AVX beat my GPU?",
        .summary = "c = a + b, from 8 elements up: the kernel alone, and with its transfers.",
        .knobs = {{"size", "Elements, at most", 1 << 28, 0, 1LL << 33, true}, blockSizeKnob},
        .variants = {{"blocks-of-one", "N blocks of one thread", Runs::Gpu, "vector_add.cuh", "addVectors"},
                     {"one-block", "One block of N threads", Runs::Gpu, "vector_add.cuh", "addVectors"},
                     {"full-grid", "Full grid", Runs::Gpu, "vector_add.cuh", "addVectors"},
                     {"wide", "Full grid, 16-byte accesses", Runs::Gpu, "vector_add_wide.cuh", "addVectorsWide"},
                     {"pageable", "16-byte, with pageable transfers", Runs::GpuWithCopies, "vector_add_wide.cuh",
                      "addVectorsWide", "", addWithCopies},
                     {"pinned", "16-byte, with pinned transfers", Runs::GpuWithCopies, "vector_add_wide.cuh",
                      "addVectorsWide", "a.pin(), b.pin(), c.pin();", addWithCopies},
                     {"cpu-scalar", "CPU, scalar loop", Runs::Scalar, "vector_add_loop.h", "addVectorsLoop"},
                     {"cpu-simd", "CPU, SIMD on one core", Runs::Simd, "vector_add_loop.h", "addVectorsLoop"},
                     {"cpu-all-cores", "CPU, SIMD on all cores", Runs::AllCores, "vector_add_loop.h",
                      "addVectorsLoop"}},
        .gpuCall = addCall,
        .cpuCall = "@KERNEL@(a.data(), b.data(), c.data(), first, last);",
        .bytesEach = [](const KnobValues&) { return 12.0; },
        .plan = vectorAddPlan,
        .prepare = makeProblem<VectorAdd>,
        .baselineOf = [](const Row&) { return "cpu-scalar"; },
        .charts = vectorAddCharts,
        .explain = vectorAddAnswer};
    return study;
}

}  // namespace larmor::lab
