#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "backend/backend.h"
#include "lab/cpu_loops.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"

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

/// The first warp of the first block.
template <class Index>
WarpAccess accessUnder(const std::string& label, const Launch& launch) {
    return accessOf(
        label, [&](int lane) { return Index::of(threadOf(launch, lane)); },
        std::min<Count>(warpThreads, launch.block.volume()));
}

/// Names the launches `best` and `lone`; and, of those where the formula scatters a warp, `worst` and `mild`, with the
/// coalesced rows beside them.
Answer withLaunchesNamed(const Results& results) {
    Answer answer(results, "overheads");
    std::multimap<double, std::pair<const Row*, const Row*>, std::greater<>> byPenalty;
    for (const Row* row : results.all("launches")) {
        if (!row->counts()) continue;
        if (answer["best"] == nullptr || row->seconds() < answer["best"]->seconds()) answer.call("best", row);
        if (answer["lone"] == nullptr && row->launch.threads() == 1) answer.call("lone", row);
        if (row->variant != "formula" || indicesCoincide(row->launch)) continue;
        for (const Row* coalesced : results.all("launches", "coalesced")) {
            if (coalesced->counts() && textOf(coalesced->launch) == textOf(row->launch))
                byPenalty.emplace(row->seconds() / coalesced->seconds(), std::pair(row, coalesced));
        }
    }
    for (const auto& [penalty, rows] : byPenalty) {
        // In a grid along x alone, a block still takes neighbouring elements.
        const bool isMild = rows.first->launch.grid.y == 1 && penalty <= byPenalty.begin()->first / 2;
        if (answer["worst"] != nullptr && !isMild) continue;
        const std::string name = isMild ? "mild" : "worst";
        answer.call(name, rows.first);
        answer.call(name + "-coalesced", rows.second);
    }
    return answer;
}

std::vector<Chart> indexingCharts(const Results& results) {
    Charts charts(indexingStudy(), withLaunchesNamed(results), "element");
    const char* note =
        "The coalesced index gives neighbouring threads neighbouring elements. The formula index counts along z first, "
        "and along x last.";
    Chart& launches = charts.bars(
        {"Launches", "The kernel alone, at each shape of launch",
         "The launch decides how much of the card works: <launch coalesced@first> is <against coalesced@first best> "
         "<launch best>. At <launch worst>, the formula index is <against worst worst-coalesced> the coalesced one.",
         note},
        "launches");
    std::vector<WarpAccess> accesses;
    for (const Row* row : results.all("launches")) {
        const std::string shape = inWords(row->launch);
        launches.addBar(row->label, shape + (indicesCoincide(row->launch) ? " (indices agree)" : ""), row);
        if (row->variant != "formula" || row->launch.grid.volume() == 1) continue;
        if (accesses.empty()) accesses.push_back(accessUnder<CoalescedIndex>("Coalesced, " + shape, row->launch));
        accesses.push_back(accessUnder<FormulaIndex>("Formula, " + shape, row->launch));
    }
    charts.bars(
        {"With copies", "The kernel alone, and with all that surrounds it",
         "At <launch formula>, the formula's kernel is <against formula coalesced> the coalesced one. With allocation "
         "and copies to and from the card, it is <against formula-allocation coalesced-allocation> the coalesced one.",
         note},
        "overheads",
        {"coalesced", "formula", "coalesced-copies", "formula-copies", "coalesced-allocation", "formula-allocation",
         "cpu-scalar", "cpu-simd"});
    charts.sectors("What the first warp touches when it loads B[i]",
                   "If a warp runs along x and the launch extends in y too, the formula puts its threads apart, and "
                   "much of what is moved is not wanted.",
                   accesses);
    charts.roofline(
        "One addition for every 12 bytes leaves the arithmetic idle. The coalesced kernel reaches <ceiling coalesced>, "
        "and with its copies <ceiling coalesced-copies>.",
        "overheads", {"coalesced", "formula", "coalesced-copies", "cpu-scalar", "cpu-simd"});
    return charts.all;
}

Paragraphs indexingAnswer(const Results& results) {
    Answer answer = withLaunchesNamed(results);
    answer.say("The best launch, <launch best>, takes <time best>.");
    answer.add(answer["lone"] == nullptr
                   ? "One block of one thread gave no time to compare."
                   : "One block of one thread takes <time lone>, which is <against lone best> that.");
    answer.add(
        "If it wins for you, check that there is enough to add, that the larger launches ran at all, and that the "
        "timer waited for the kernel.");
    std::vector<std::string> same;
    for (const Row* row : results.all("launches", "formula")) {
        if (row->counts() && indicesCoincide(row->launch)) same.push_back(inWords(row->launch));
    }
    if (!same.empty())
        answer.say(
            fmt::format("The formula gives each thread its coalesced index wherever a launch extends in x alone, or "
                        "the grid in x and the block in y alone: {}.",
                        fmt::join(same, "; ")));
    if (const Row* worst = answer["worst"]) {
        answer.say(
            fmt::format("<if-faster worst-coalesced worst>Elsewhere it puts a warp's threads apart. It fares worst at "
                        "<launch worst>, where a warp touches {} sectors in place of {}: <time worst> is <against "
                        "worst worst-coalesced> the coalesced index.",
                        accessUnder<FormulaIndex>("", worst->launch).sectors.size(),
                        accessUnder<CoalescedIndex>("", worst->launch).sectors.size()));
        answer.add(
            "At <launch mild> a warp is scattered too, but the rest of its block uses the same sectors while they are "
            "in L1, and it is <against mild mild-coalesced> the coalesced index.");
    }
    answer.say(
        "Time the allocation and the copies too, and the job takes <time coalesced-allocation>, of which the kernel is "
        "<share coalesced coalesced-allocation>. The formula is then <against formula-allocation coalesced-allocation> "
        "the coalesced index, and the GPU <against coalesced-allocation cpu-scalar> the CPU loop.");
    answer.say("A plain loop on one CPU core takes <time cpu-scalar>, or <time cpu-simd> with SIMD.");
    return answer.text;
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
