#include <algorithm>

#include "lab/cpu_loops.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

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

const std::vector<std::string> cpuRows{"cpu-scalar", "cpu-simd", "cpu-all-cores"};

/// "wins from 1,024 elements" or "has no clear win".
std::string verdictOf(const Results& results, const std::string& gpuVariant,
                      const std::vector<std::string>& cpuVariants) {
    const std::optional<Count> size = gpuWinsFrom(results, gpuVariant, cpuVariants);
    return size ? "wins from " + counted(*size, "element") : "has no clear win";
}

bool hasBothSides(const Results& results) {
    return std::ranges::all_of(std::array{"wide", "pageable", "pinned", "cpu-simd", "cpu-all-cores"},
                               [&](const char* variant) { return results.find("sizes", variant) != nullptr; });
}

std::vector<Chart> vectorAddCharts(const Results& results) {
    Charts charts(vectorAddStudy(), {results, "sizes"}, "element");
    const auto markWin = [&](const char* variant, const std::string& who) {
        if (const auto size = gpuWinsFrom(results, variant, cpuRows); size > 0 && hasBothSides(results))
            charts.all.back().markers.push_back(
                {double(*size), results.report().machine.gpu + ": " + who + " wins from here"});
    };
    const auto verdicts = [&](const std::string& sentence) { return hasBothSides(results) ? sentence : ""; };
    charts.lines({"With transfers", "The GPU with and without its transfers",
                  verdicts(fmt::format("Against the CPU's fastest loop, the kernel alone {}. With copies from pinned "
                                       "memory the GPU {}, and from pageable memory it {}.",
                                       verdictOf(results, "wide", cpuRows), verdictOf(results, "pinned", cpuRows),
                                       verdictOf(results, "pageable", cpuRows))),
                  "The full grid is the kernel alone. Pageable memory is the host's ordinary kind; pinned memory is "
                  "locked in place for the card."},
                 "sizes", {"wide", "pageable", "pinned", "cpu-simd", "cpu-all-cores"});
    markWin("wide", "the kernel alone");
    markWin("pinned", "pinned");
    markWin("pageable", "pageable");
    const char* note = "N is the number of elements. A full grid has enough blocks to cover them all.";
    charts.lines(
        {"Kernel alone", "The data is already where it is added",
         "A launch costs the same however little it does. The GPU is <against wide@first cpu-simd@first> one core with "
         "SIMD for <size wide@first> elements, and <against wide cpu-simd> that core for <size wide>.",
         note},
        "sizes", {"wide", "full-grid", "blocks-of-one", "one-block", "cpu-scalar", "cpu-simd", "cpu-all-cores"});
    markWin("wide", "the GPU");
    charts.bars({"Largest size", "Every way to add two vectors",
                 "The kernel is <share wide pinned> of the time with copies from pinned memory. Alone it is <against "
                 "wide cpu-all-cores> all cores; with those copies, it is <against pinned cpu-all-cores> all cores.",
                 note},
                "sizes",
                {"blocks-of-one", "one-block", "full-grid", "wide", "pageable", "pinned", "cpu-scalar", "cpu-simd",
                 "cpu-all-cores"});
    charts.blockSizes("Each block takes time to start. With a float a thread,", "full-grid");
    charts.roofline(
        "With one addition for every 12 bytes, the slowest link sets the rate. The kernel reaches <ceiling wide>, and "
        "with its copies <ceiling pinned>.",
        "sizes",
        {"blocks-of-one", "one-block", "wide", "pageable", "pinned", "cpu-scalar", "cpu-simd", "cpu-all-cores"});
    return charts.all;
}

Paragraphs vectorAddAnswer(const Results& results) {
    Answer answer(results, "sizes");
    if (hasBothSides(results)) {
        answer.say(fmt::format(
            "A launch costs the same however little it does. For <size wide@first> elements, the kernel takes "
            "<time wide@first> and one core <time cpu-simd@first>. With the data already on the card, the "
            "GPU {} against the best CPU row.",
            verdictOf(results, "wide", cpuRows)));
        answer.say(
            "Each addition needs 12 bytes to cross PCIe. For <size wide> elements, that takes <time pageable> from "
            "pageable memory and <time pinned> from pinned, of which the kernel is <share wide pinned>.");
        answer.say(fmt::format(
            "Against one core with SIMD, the GPU {} with pageable memory, and {} with pinned. Against the best "
            "CPU row, it {} with pageable, and {} with pinned. Keep the data on the card.",
            verdictOf(results, "pageable", {"cpu-simd"}), verdictOf(results, "pinned", {"cpu-simd"}),
            verdictOf(results, "pageable", cpuRows), verdictOf(results, "pinned", cpuRows)));
    }
    answer.call("best", results.fastest("sizes", {"full-grid", "wide"}));
    answer.say("At the largest size the best kernel moves <rate best>.");
    answer.add("Blocks of one thread leave 31 of a warp's 32 lanes idle, and are <against blocks-of-one best> that.");
    if (const Row* one = results.last("sizes", "one-block");
        one != nullptr && !one->skipped.empty() && !answer.text.empty())
        answer.text.back() += " One block of N threads cannot be launched: " + one->skipped +
                              ". A program that does not check for that error times an empty call.";
    answer.say(
        "On the CPU, at the largest size, the scalar loop takes <time cpu-scalar>, SIMD <time cpu-simd>, and <cores "
        "cpu-all-cores> <time cpu-all-cores>. SIMD can gain most while the data is in cache.");
    return answer.text;
}

}  // namespace

std::optional<Count> gpuWinsFrom(const Results& results, const std::string& gpuVariant,
                                 const std::vector<std::string>& cpuVariants) {
    std::optional<Count> from;
    std::vector<const Row*> largestFirst = results.all("sizes", gpuVariant);
    std::ranges::reverse(largestFirst);
    for (const Row* gpu : largestFirst) {
        const auto beatsIt = [&](const Row* cpu) {
            return cpu->size == gpu->size && cpu->counts() && std::ranges::count(cpuVariants, cpu->variant) > 0 &&
                   !isFaster(*gpu, *cpu);
        };
        if (!gpu->counts() || std::ranges::any_of(results.rows(), beatsIt)) break;
        from = gpu->size;
    }
    return from;
}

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
                     {"pageable", "GPU and copies, pageable memory", Runs::GpuWithCopies, "vector_add_wide.cuh",
                      "addVectorsWide", "", addWithCopies},
                     {"pinned", "GPU and copies, pinned memory", Runs::GpuWithCopies, "vector_add_wide.cuh",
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
