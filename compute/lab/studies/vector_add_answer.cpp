#include <fmt/format.h>

#include <algorithm>

#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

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

Chart sizeChart(const Results& results, const char* name, const char* title, const std::vector<std::string>& variants,
                const std::vector<Family>& marked) {
    Chart chart{ChartKind::Sweep, name, title, "", {"elements"}};
    for (const std::string& variant : variants)
        chart.addLine(vectorAddStudy().variant(variant)->label, results.all("sizes", variant), sizeOf);
    if (!hasBothSides(results)) return chart;
    chart.note = fmt::format("On the {}, against its host's best CPU row:", results.report().machine.gpu);
    for (const Family& gpu : marked) {
        chart.note += fmt::format(" {} {}{}", gpu.label, verdictOf(results, gpu.name, cpuRows),
                                  &gpu == &marked.back() ? "." : ";");
        if (const auto size = gpuWinsFrom(results, gpu.name, cpuRows); size > 0) {
            chart.markers.push_back(
                {double(*size), fmt::format("{}: {} wins from here", results.report().machine.gpu, gpu.label)});
        }
    }
    return chart;
}

void explainSizes(Answer& answer) {
    const Results& results = answer.results;
    if (!hasBothSides(results)) return;
    const Row &gpu = *results.all("sizes", "wide").front(), &cpu = *results.all("sizes", "cpu-simd").front();
    if (gpu.counts() && cpu.counts())
        answer.say(
            fmt::format("A launch costs the same however little it does. For {}, the kernel takes {} and one core {}. "
                        "With the data already on the card, the GPU {} against the best CPU row.",
                        counted(gpu.size, "element"), timeOf(gpu), timeOf(cpu), verdictOf(results, "wide", cpuRows)));
    answer.say(
        "Each addition needs 12 bytes to cross PCIe. For <size wide> elements, that takes <time pageable> from "
        "pageable memory and <time pinned> from pinned, of which the kernel is <share wide pinned>.");
    answer.say(
        fmt::format("Against one core with SIMD, the GPU {} with pageable memory, and {} with pinned. Against the best "
                    "CPU row, it {} with pageable, and {} with pinned. Keep the data on the card.",
                    verdictOf(results, "pageable", {"cpu-simd"}), verdictOf(results, "pinned", {"cpu-simd"}),
                    verdictOf(results, "pageable", cpuRows), verdictOf(results, "pinned", cpuRows)));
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

std::vector<Chart> vectorAddCharts(const Results& results) {
    const Row* largest = results.last("sizes", "cpu-scalar");
    if (largest == nullptr) largest = results.last("sizes", "wide");
    const std::string size = largest == nullptr ? "" : counted(largest->size, "element");
    Chart bars{ChartKind::Bars, "Largest size", "Every way to add two vectors", size};
    const Row* swept = results.last("block-sizes", "wide");
    std::vector<const Row*> roofed;
    for (const Variant& variant : vectorAddStudy().variants) {
        vectorAddStudy().addBars(bars, results, "sizes", {variant.name});
        if (variant.name != "full-grid") roofed.push_back(results.find("sizes", variant.name));
    }
    return {sizeChart(results, "With transfers", "The GPU with and without its transfers",
                      {"wide", "pageable", "pinned", "cpu-simd", "cpu-all-cores"},
                      {{"wide", "the kernel alone"}, {"pinned", "pinned"}, {"pageable", "pageable"}}),
            sizeChart(results, "Kernel alone", "The data is already where it is added",
                      {"wide", "full-grid", "blocks-of-one", "one-block", "cpu-scalar", "cpu-simd", "cpu-all-cores"},
                      {{"wide", "the GPU"}}),
            bars, blockSizeChart(results, swept == nullptr ? "" : counted(swept->size, "element")),
            rooflineOf(results.report(), roofed)};
}

Paragraphs vectorAddAnswer(const Results& results) {
    Answer answer(results, "sizes");
    explainSizes(answer);
    if (const Row* best = results.fastest("sizes", {"full-grid", "wide"})) {
        answer.say(fmt::format("At the largest size the best kernel moves <rate {}>.", best->variant));
        answer.add(fmt::format(
            "Blocks of one thread leave 31 of a warp's 32 lanes idle, and are <against blocks-of-one {}> that.",
            best->variant));
        if (const Row* one = results.last("sizes", "one-block"); one != nullptr && !one->skipped.empty())
            answer.text.back() += " One block of N threads cannot be launched: " + one->skipped +
                                  ". A program that does not check for that error times an empty call.";
    }
    answer.say(
        "On the CPU, at the largest size, the scalar loop takes <time cpu-scalar>, SIMD <time cpu-simd>, and <cores "
        "cpu-all-cores> <time cpu-all-cores>. SIMD can gain most while the data is in cache.");
    return answer.text;
}

}  // namespace larmor::lab
