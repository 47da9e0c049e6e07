#include <algorithm>
#include <bit>

#include "lab/cpu_loops.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"

namespace larmor::lab {
namespace {

struct ChainLink {
    std::string name;
    std::string label;
    std::string type;
};

/// In the order of LinkKind.
const std::vector<ChainLink> chainLinks{{"add", "Integer add", "AddLink"},
                                        {"multiply", "Integer multiply", "MultiplyLink"},
                                        {"shift", "Integer shift", "ShiftLink"},
                                        {"fma", "Float FMA", "FmaLink"}};

/// F(n) and F(n + 1) modulo 2³², by doubling.
std::pair<unsigned, unsigned> fibonacci(Count n) {
    if (n == 0) return {0, 1};
    const auto [f, g] = fibonacci(n / 2);
    const unsigned even = f * (2 * g - f);
    const unsigned odd = f * f + g * g;
    return n % 2 == 0 ? std::pair(even, odd) : std::pair(odd, even + odd);
}

unsigned power(unsigned base, unsigned exponent) {
    return exponent == 0 ? 1 : (exponent % 2 == 1 ? base : 1) * power(base * base, exponent / 2);
}

/// With 1, the float chain counts in whole numbers, which is exact.
unsigned constantOf(LinkKind kind) {
    return kind == LinkKind::Fma ? 1 : 7;
}

/// A chain's end in closed form, with no chain run.
unsigned expectedEnd(LinkKind kind, Count thread, Count length) {
    const auto older = unsigned(2 * (thread % 1024) + 3);
    const unsigned newer = older + 2;
    const auto [f, g] = fibonacci(length);
    switch (kind) {
        case LinkKind::Add: return f * older + g * newer;
        case LinkKind::Multiply: return power(older, f) * power(newer, g);
        case LinkKind::Shift: return std::rotl(newer, int(length * constantOf(kind) % 32));
        default: return newer + unsigned(length);
    }
}

class Chains final : public Problem {
public:
    Chains(const Workbench& bench, const Row& /*row*/) : bench_(bench) {}

    Job job(const Variant& variant, Row& row) override {
        const int length = int(row.size);
        if (variant.name == "cpu-folded") {
            constexpr unsigned k = 7;
            return onCpu([=] { return scalarLoops.folded(length, k); }, k * length);
        }
        const auto link = std::ranges::find(chainLinks, variant.name.substr(4), &ChainLink::name);
        const auto kind = LinkKind(link - chainLinks.begin());
        const unsigned k = constantOf(kind);
        if (!row.cuda) return onCpu([=] { return simdLoops().chain(kind, length, k); }, expectedEnd(kind, 0, length));

        const Count threads = row.launch.threads();
        const auto results = std::make_shared<Array>(bench_, threads);
        const Kernel* kernel = &variant.kernelOn(*bench_.gpu);
        const auto endOf = [=](Count i) { return std::bit_cast<unsigned>(results->host()[i]); };
        return {.reset = [=] { results->poison(true); },
                .check =
                    [=, this] {
                        results->download();
                        return bench_.firstMismatch(
                            threads, [&](Count i) { return endOf(i) == expectedEnd(kind, i, length); },
                            [&](Count i) {
                                return fmt::format("result {} is {}, and should be {}", i, endOf(i),
                                                   expectedEnd(kind, i, length));
                            });
                    },
                .kernel = kernel,
                .queue =
                    [=, &row](double share) {
                        kernel->launch(row.launch, results->device(), threads, int(shareOf(length, share)), k);
                    }};
    }

private:
    template <class Chain>
    Job onCpu(Chain chain, unsigned expected) {
        return {.reset = [=, this] { result_ = ~expected; },
                .check =
                    [=, this] {
                        return result_ == expected ? ""
                                                   : fmt::format("it gave {}, and should give {}", result_, expected);
                    },
                .loop =
                    [=, this](Count first, Count last) {
                        if (first < last) result_ = chain();
                    },
                .items = 1};
    }

    const Workbench& bench_;
    unsigned result_ = 0;
};

std::vector<Variant> singleThreadVariants() {
    std::vector<Variant> all;
    for (std::size_t i = 0; i < chainLinks.size(); ++i) {
        const auto& [name, label, type] = chainLinks[i];
        const std::string setUp =
            fmt::format("using Link = {};\n    volatile unsigned k = {};", type, constantOf(LinkKind(i)));
        all.push_back({"gpu-" + name, label + ", GPU", Runs::Gpu, "chain.cuh", "runChains<" + type + ">", setUp});
        all.push_back({"cpu-" + name, label + ", CPU", Runs::Simd, "chain.h", "chain<" + type + ">", setUp});
    }
    all.push_back({.name = "cpu-folded",
                   .label = "A loop that the compiler removed, CPU",
                   .runs = Runs::Scalar,
                   .file = "chain_folded.h",
                   .kernel = "foldedChain",
                   .call = "result = @KERNEL@(length, k);",
                   .handout = "folded"});
    return all;
}

std::vector<Row> singleThreadPlan(const KnobValues& knobs, const Machine& machine) {
    const Count longest = knobs.at("size");
    std::vector<Row> rows;
    const auto add = [&](const char* part, const std::string& variant, Count length, Count threads) {
        Row& row = rows.emplace_back(singleThreadStudy().row(
            part, variant, length, launchCovering(threads, std::min(threads, knobs.at("block-size")))));
        if (variant == "cpu-folded") return;  // it does no work to speak of
        const auto launched = double(row.launch.threads());
        row.operations = double(length) * launched;
        row.bytes = row.footprint = 4 * launched;
    };
    for (const int shift : {8, 4, 0}) {
        for (const Variant& variant : singleThreadStudy().variants) {
            if (shift == 0 || longest >> shift > 0) add("lengths", variant.name, longest >> shift, 1);
        }
    }
    const Count full = Count(machine.multiprocessors) * machine.threadsPerMultiprocessor;
    for (Count threads = 1; threads < full; threads *= 2) add("threads", "gpu-fma", longest, threads);
    if (full > 0) add("threads", "gpu-fma", longest, full);
    return rows;
}

std::string baselineOf(const Row& row) {
    return row.part == "threads" || row.variant == "cpu-folded" ? "" : "cpu-" + row.variant.substr(4);
}

/// Names as `free` the most threads that take little longer than one.
Answer withFreeThreadsNamed(const Results& results) {
    Answer answer(results, "lengths");
    const Row* one = answer["threads/gpu-fma@first"];
    for (const Row* row : results.all("threads")) {
        if (one != nullptr && row->counts() && (row == one || Ratio(row->timing, one->timing).high < 1.25))
            answer.call("free", row);
    }
    return answer;
}

std::vector<Chart> singleThreadCharts(const Results& results) {
    Charts charts(singleThreadStudy(), withFreeThreadsNamed(results), "chained operation");
    const char* note = "Each operation of a chain needs the result of the last. An FMA is a fused multiply-add.";
    Chart& bars = charts.bars({"One thread", "One GPU thread against one CPU core",
                               "With nothing else to run meanwhile, one GPU thread is <against gpu-add cpu-add> one "
                               "core at adding, and <against gpu-fma cpu-fma> one core at FMAs.",
                               note},
                              "lengths");
    bars.linear = true;
    for (const ChainLink& link : chainLinks) {
        bars.addBar("GPU", link.label, results.last("lengths", "gpu-" + link.name));
        bars.addBar("CPU", link.label, results.last("lengths", "cpu-" + link.name));
    }
    bars.addBar("CPU", "A loop that the compiler removed", results.last("lengths", "cpu-folded"));
    const Quantity threads{{"threads, with a chain each"}, [](const Row& row) { return double(row.launch.threads()); }};
    Chart& rate = charts.lines({"More threads", "Threads hide one another's waits",
                                "While one thread waits, others run: one does <rate gpu-fma@first>, and a full card of "
                                "<threads gpu-fma> does <rate gpu-fma>.",
                                note},
                               "threads", {}, {{"FMAs a second", "op/s"}, &Row::operations}, threads);
    if (const Row* core = results.find("lengths", "cpu-fma")) rate.addPoint(core->label, *core, 1, core->operations);
    charts.lines({"Time of more threads", "More threads cost no time until the card is busy",
                  "With a chain each, <threads free> take <share free gpu-fma@first> of the time of one, and <threads "
                  "gpu-fma> take <share gpu-fma gpu-fma@first>.",
                  note},
                 "threads", {}, {}, threads);
    charts.lines(
        {"Length", "A real chain's time grows with its length",
         "From <size cpu-add@first> additions to <size cpu-add>, the CPU's chain goes from <time cpu-add@first> to "
         "<time cpu-add>, and the loop that the compiler removed from <time cpu-folded@first> to <time cpu-folded>."},
        "lengths");
    charts
        .roofline(
            "A chain moves almost no data, so only its waits keep it from the flat lines. One GPU thread reaches "
            "<ceiling gpu-fma>, and a full card <ceiling threads/gpu-fma>.",
            "lengths", {"gpu-fma", "cpu-fma"})
        .addUnderRoofs("Float FMA, a full GPU", results.find("threads", "gpu-fma"));
    return charts.all;
}

Paragraphs singleThreadAnswer(const Results& results) {
    Answer answer = withFreeThreadsNamed(results);
    answer.say(
        "A CPU core is built to finish one operation soon: a dependent integer add takes <each cpu-add>, and an FMA "
        "<each cpu-fma>.");
    answer.add(
        "A GPU is built to start many, at a lower clock: they take <each gpu-add> and <each gpu-fma>. So at adding, "
        "one GPU thread is <against gpu-add cpu-add> one core.");
    answer.say(
        "While one thread waits, others run. <threads free> take <time free>, against <time threads/gpu-fma@first> for "
        "one.");
    if (const Row *full = answer["threads/gpu-fma"], *core = answer["cpu-fma"]; full != nullptr && core != nullptr)
        answer.add(
            fmt::format("A full device of <threads threads/gpu-fma> does <rate threads/gpu-fma>: {} times the rate of "
                        "that chain on a CPU core.",
                        Ratio(core->timing, full->timing, double(full->launch.threads())).text()));
    answer.say(
        "If your CPU loop takes “0 ms”, the compiler removed it. It turned <size cpu-folded> additions of one number "
        "into a single multiplication, which takes <time cpu-folded>; the real chain takes <time cpu-add>. Check that "
        "the time grows with the count.");
    return answer.text;
}

}  // namespace

const Study& singleThreadStudy() {
    static const Study study{
        .name = "single-thread",
        .title = "One thread, and many",
        .question = "Why is one GPU thread so slow?",
        .summary = "Chains in which each operation needs the last, on one thread and then on a full device.",
        // float32 counts exactly up to 2²⁴.
        .knobs = {{"size", "Operations in a chain", 1'000'003, 0, 16'000'000}, blockSizeKnob},
        .variants = singleThreadVariants(),
        .partTitles = {{"lengths", "One thread, by length"}, {"threads", "By the number of threads"}},
        .gpuCall = "@KERNEL@<<<@LAUNCH@>>>(results.data(), n, length, k);",
        .cpuCall = "for (long long i = first; i < last; ++i) results[i] = @KERNEL@(i, length, k);",
        .bytesEach = [](const KnobValues&) { return 1.0; },
        .plan = singleThreadPlan,
        .prepare = makeProblem<Chains>,
        .baselineOf = baselineOf,
        .charts = singleThreadCharts,
        .explain = singleThreadAnswer};
    return study;
}

}  // namespace larmor::lab
