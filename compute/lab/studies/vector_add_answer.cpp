#include <fmt/format.h>

#include <algorithm>

#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

const std::vector<std::string> cpuRows{"cpu-scalar", "cpu-simd", "cpu-all-cores"};

/// "wins from 1,024 elements" or "never wins".
std::string verdictOf(const Results& results, const std::string& gpuVariant,
                      const std::vector<std::string>& cpuVariants) {
    const std::optional<Count> size = gpuWinsFrom(results, gpuVariant, cpuVariants);
    return size ? "wins from " + counted(*size, "element") : "never wins";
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

void explainSmall(const Results& results, Paragraphs& text) {
    if (!hasBothSides(results)) return;
    const Row& gpu = *results.all("sizes", "wide").front();
    const Row& cpu = *results.all("sizes", "cpu-simd").front();
    if (!gpu.counts() || !cpu.counts()) return;
    text.push_back(
        fmt::format("A launch costs the same however little it does. For {}, the kernel takes {} and one core {}. With "
                    "the data already on the card, the GPU {} against the best CPU row.",
                    counted(gpu.size, "element"), timeOf(gpu), timeOf(cpu), verdictOf(results, "wide", cpuRows)));
}

void explainTransfers(const Results& results, Paragraphs& text) {
    if (!hasBothSides(results)) return;
    const Row& kernel = *results.find("sizes", "wide");
    const Row& pinned = *results.find("sizes", "pinned");
    text.push_back(
        fmt::format("Each addition needs 12 bytes to cross PCIe. For {}, that takes {} from pageable memory and {} "
                    "from pinned, of which the kernel is {}.",
                    counted(kernel.size, "element"), timeOf(*results.find("sizes", "pageable")), timeOf(pinned),
                    percent(kernel.seconds() / pinned.seconds())));
    text.push_back(
        fmt::format("Against one core with SIMD, the GPU {} with pageable memory, and {} with pinned. Against the best "
                    "CPU row, it {} with pageable, and {} with pinned. Keep the data on the card.",
                    verdictOf(results, "pageable", {"cpu-simd"}), verdictOf(results, "pinned", {"cpu-simd"}),
                    verdictOf(results, "pageable", cpuRows), verdictOf(results, "pinned", cpuRows)));
}

void explainLaunches(const Results& results, Paragraphs& text) {
    const Row* best = results.fastest("sizes", {"full-grid", "wide"});
    if (best == nullptr) return;
    text.push_back(fmt::format("At the largest size the best kernel moves {}", rateOf(*best, results.report())));
    text.back() += best->ceiling == "copy" ? fmt::format(", {} of the speed of a copy.", percent(best->share)) : ".";
    if (const Row* lone = results.find("sizes", "blocks-of-one")) {
        text.back() += fmt::format(" Blocks of one thread leave 31 of a warp's 32 lanes idle, and are {} that.",
                                   comparedWith(*lone, *best));
    }
    if (const Row* oneBlock = results.last("sizes", "one-block"); oneBlock != nullptr && !oneBlock->skipped.empty()) {
        text.back() += fmt::format(
            " One block of N threads cannot be launched: {}. A program that does not check for that error times an "
            "empty call.",
            oneBlock->skipped);
    }
}

void explainAddOnCpu(const Results& results, Paragraphs& text) {
    const Row* scalar = results.find("sizes", "cpu-scalar");
    const Row* simd = results.find("sizes", "cpu-simd");
    const Row* all = results.find("sizes", "cpu-all-cores");
    if (scalar == nullptr || simd == nullptr || all == nullptr) return;
    const Row& best = *std::ranges::max(results.all("sizes", "cpu-simd"), {}, &Row::speedUp);
    text.push_back(fmt::format("On the CPU, at the largest size, the scalar loop takes {}, SIMD {}, and {} {}.",
                               timeOf(*scalar), timeOf(*simd), counted(all->threads, "core"), timeOf(*all)));
    if (best.speedUp < 2 || best.size == simd->size) return;
    text.back() += fmt::format(" SIMD gains most while the data is in cache: {} times, at {}.", ratio(best.speedUp),
                               counted(best.size, "element"));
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
                   cpu->seconds() <= gpu->seconds();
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
    Paragraphs text;
    for (const auto explain : {explainSmall, explainTransfers, explainLaunches, explainAddOnCpu})
        explain(results, text);
    return text;
}

}  // namespace larmor::lab
