#include <fmt/format.h>

#include <algorithm>

#include "backend/backend.h"
#include "lab/kernels/boris_layouts.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

/// Asks the layout itself where each lane's x lies.
template <class Layout>
WarpAccess accessUnderLayout(const char* label) {
    alignas(128) std::array<float, 4 * warpThreads> memory{};
    const Layout layout = Layout::over(memory.data(), warpThreads);
    std::array<Count, warpThreads> floats{};
    for (int lane = 0; lane < warpThreads; ++lane) floats[lane] = &layout.x(lane) - memory.data();
    return accessOf(label, floats);
}

std::vector<WarpAccess> layoutAccesses() {
    return {accessUnderLayout<ArrayOfStructs<Packed>>("12-byte struct, float3"),
            accessUnderLayout<ArrayOfStructs<Aligned>>("Aligned struct, float4"),
            accessUnderLayout<StructOfArrays>("SoA")};
}

std::string sizeIn(const Results& results, const std::string& part) {
    const auto row = std::ranges::find(results.rows(), part, &Row::part);
    return row == results.rows().end() ? "" : particlesBySteps((*row)->size, (*row)->steps);
}

Chart layoutChart(const Results& results, const std::string& part, const char* name) {
    Chart chart{ChartKind::Bars, name, "Structs against SoA, in global memory", sizeIn(results, part)};
    if (const Row* row = results.find(part, "soa-double")) {
        chart.title += row->footprint > results.report().machine.l2Bytes ? "; the particles exceed L2"
                                                                         : "; the particles fit in L2";
    }
    for (const BorisLayout& layout : borisLayouts) {
        for (const std::string literal : {"double", "float"})
            chart.addBar(literal + " literals", layout.label, results.last(part, layout.name + "-" + literal));
    }
    if (part == "large")
        chart.addBar("double literals", "SoA, loads before stores", results.last(part, "grouped-loads"));
    return chart;
}

void explainLayouts(const Results& results, Paragraphs& text) {
    const Row* packed = results.find("main", "struct-double");
    const Row* aligned = results.find("main", "aligned-double");
    const Row* soa = results.find("main", "soa-double");
    if (packed == nullptr || aligned == nullptr || soa == nullptr) return;
    const char* verdict = !differ(*aligned, *packed)               ? "Here, aligning the struct made no difference"
                          : aligned->seconds() > packed->seconds() ? "Aligning the struct made it slower"
                                                                   : "Here, aligning the struct made it faster";
    const std::vector<WarpAccess> access = layoutAccesses();
    text.push_back(
        fmt::format("{}: {} against {}. Alignment adds padding, and the code still moves one float at a time. When a "
                    "warp, 32 threads that run as one, loads or stores x, it "
                    "touches {} sectors of memory with the padding and {} without. SoA keeps every x side by side, so "
                    "it touches {}, and takes {}.",
                    verdict, timeOf(*aligned), timeOf(*packed), access[1].sectors.size(), access[0].sectors.size(),
                    access[2].sectors.size(), timeOf(*soa)));
    if (packed->seconds() > 1.25 * soa->seconds()) return;
    text.back() += fmt::format(
        " That is little or no gain on the plain struct: over x, y and z together both cover {} sectors, and this "
        "card's cache combines the three visits.",
        access[0].sectors.size());
}

void explainLiterals(const Results& results, Paragraphs& text) {
    const Row* aligned = results.find("main", "aligned-double");
    const Row* soa = results.find("main", "soa-double");
    const Row* single = results.find("main", "soa-float");
    if (aligned == nullptr || soa == nullptr || single == nullptr) return;
    text.push_back(fmt::format(
        "Writing 0.5f for 0.5 keeps the sums in float32, and SoA then takes {}. On this card {}.", timeOf(*single),
        soa->seconds() / single->seconds() > aligned->seconds() / soa->seconds()
            ? "the literals matter more than the layout"
            : "the layout matters more than the literals"));
}

void explainLarge(const Results& results, Paragraphs& text) {
    const Row* aligned = results.find("large", "aligned-double");
    const Row* packed = results.find("large", "struct-double");
    const Row* soa = results.find("large", "soa-double");
    if (aligned == nullptr || packed == nullptr || soa == nullptr || soa->cache == "warm") return;
    text.push_back(
        fmt::format("With {} and one step a launch, the state comes from device memory, and padding is a third more "
                    "bytes to move. The aligned struct takes {}, the plain one {}, and SoA {}.",
                    counted(soa->size, "particle"), timeOf(*aligned), timeOf(*packed), timeOf(*soa)));
    const Row* grouped = results.find("large", "grouped-loads");
    if (grouped == nullptr || !differ(*grouped, *soa) || grouped->seconds() > soa->seconds()) return;
    text.back() += fmt::format(
        " SoA's arrays might overlap, so each += waits for the one before; with the loads before the stores it takes "
        "{}.",
        timeOf(*grouped));
}

void explainChanges(const Results& results, Paragraphs& text) {
    const auto find = [&](const char* variant) { return results.find("main", variant); };
    const Row* soa = find("soa-double");
    const Row* constant = find("constant-pointers");
    const Row* l1 = find("prefer-l1");
    const Row* registers = find("registers-double");
    const Row* both = find("registers-float");
    const Row* own = find("larmor");
    if (std::ranges::count(std::array{soa, constant, l1, registers, both, own}, nullptr) > 0) return;
    text.push_back(fmt::format(
        "Pointers in constant memory ({}) and a preference for L1 ({}) remove no load or store. Keeping the state in "
        "registers does: {}, or {} with float literals. "
        "Larmor's own kernel also takes a uniform field's step as three shears. It takes {}, which is {} SoA.",
        timeOf(*constant), timeOf(*l1), timeOf(*registers), timeOf(*both), timeOf(*own), comparedWith(*own, *soa)));
}

void explainBorisOnCpu(const Results& results, Paragraphs& text) {
    const Row* naive = results.find("main", "cpu-naive");
    const Row* simd = results.find("main", "cpu-simd");
    const Row* all = results.find("main", "cpu-all-cores");
    if (naive == nullptr || simd == nullptr || all == nullptr) return;
    text.push_back(
        fmt::format("A speed-up is only as good as its baseline. The naive CPU loop takes {}, as each step waits for "
                    "the last. With many particles at once in SIMD lanes, one core takes {}, and {} {}.",
                    timeOf(*naive), timeOf(*simd), counted(all->threads, "core"), timeOf(*all)));
    if (const Row* own = results.find("main", "larmor")) {
        text.back() += fmt::format(" Larmor's kernel is {} the naive loop, and {} all cores.",
                                   comparedWith(*own, *naive), comparedWith(*own, *all));
    }
}

}  // namespace

std::vector<Chart> borisCharts(const Results& results) {
    const Study& study = borisStudy();
    const std::string size = sizeIn(results, "main");
    Chart changes{ChartKind::Bars, "One change", "SoA, with one change at a time", size};
    study.addBars(changes, results, "main",
                  {"soa-double", "constant-pointers", "prefer-l1", "soa-float", "grouped-loads", "registers-double",
                   "registers-float", "larmor"});

    Chart everything{ChartKind::Bars, "Speed-ups", "From the naive CPU loop to Larmor's own kernel", size};
    study.addBars(
        everything, results, "main",
        {"cpu-naive", "cpu-simd", "cpu-all-cores", "aligned-double", "struct-double", "soa-double", "larmor"});
    for (const Row& row : study.reported.rows) {
        const Row* own = results.last("main", "cpu-naive");
        if (own == nullptr || own->size != row.size || own->steps != row.steps) continue;
        everything.addBar(reportedTitle, row.label, &row);
        everything.seriesNamed(reportedTitle).reported = true;
    }

    Chart sizes{ChartKind::Sweep,         "Size", "The rate against the number of particles", "", {"particles"},
                {"pushes a second", "/s"}};
    for (const Row* row : results.rows()) {
        if (row->part != "sizes") continue;
        sizes.size = counted(row->steps, "step");
        sizes.addLine(row->label, {row}, sizeOf, [](const Row& r) { return double(r.size) * double(r.steps); });
    }
    if (!sizes.empty()) sizes.markers.push_back({results.report().machine.l2Bytes / 24, "24 bytes a particle fill L2"});

    const std::vector<WarpAccess> access = layoutAccesses();
    Chart sectors = sectorChart("What one warp touches when each of its threads loads its particle's x", access);
    sectors.note += fmt::format(" Over x, y and z together, the three layouts cover {}, {} and {} sectors.",
                                access[0].sectors.size(), access[1].sectors.size(), 3 * access[2].sectors.size());

    const auto roofed = results.findEach("main", {"aligned-double", "soa-double", "soa-float", "registers-double",
                                                  "larmor", "cpu-naive", "cpu-all-cores"});
    return {layoutChart(results, "main", "Layouts"),
            layoutChart(results, "large", "Beyond L2"),
            changes,
            everything,
            sectors,
            sizes,
            blockSizeChart(results, size),
            rooflineOf(results.report(), roofed)};
}

Paragraphs borisAnswer(const Results& results) {
    Paragraphs text;
    for (const auto explain : {explainLayouts, explainLiterals, explainLarge, explainChanges, explainBorisOnCpu})
        explain(results, text);
    return text;
}

}  // namespace larmor::lab
