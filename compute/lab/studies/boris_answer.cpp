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

void explainLayouts(Answer& answer) {
    const Row *packed = answer["struct-double"], *aligned = answer["aligned-double"], *soa = answer["soa-double"];
    if (packed == nullptr || aligned == nullptr || soa == nullptr) return;
    const std::vector<WarpAccess> access = layoutAccesses();
    answer.say(
        fmt::format("{}: <time aligned-double> against <time struct-double>. Alignment adds padding, and the code "
                    "still moves one float at a time. When a warp, 32 threads that run as one, loads or stores x, it "
                    "touches {} sectors of memory with the padding and {} without. SoA keeps every x side by side, so "
                    "it touches {}, and takes <time soa-double>.",
                    isFaster(*packed, *aligned)   ? "Aligning the struct made it slower"
                    : isFaster(*aligned, *packed) ? "Here, aligning the struct made it faster"
                                                  : "Here, aligning the struct made no difference beyond the noise",
                    access[1].sectors.size(), access[0].sectors.size(), access[2].sectors.size()));
    if (Ratio(packed->timing, soa->timing).high <= 1.25)
        answer.add(
            "That is little or no gain on the plain struct: over x, y and z together both cover the same sectors, and "
            "this card's cache combines the three visits.");
    answer.say("Writing 0.5f for 0.5 keeps the sums in float32, and SoA then takes <time soa-float>.");
    if (answer["soa-float"] == nullptr) return;
    const Ratio literals(soa->timing, answer["soa-float"]->timing), layout(aligned->timing, soa->timing);
    if (literals.known && literals.low > layout.high)
        answer.add("On this card the literals matter more than the layout.");
    if (literals.known && layout.low > literals.high)
        answer.add("On this card the layout matters more than the literals.");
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
    Answer answer(results, "main");
    explainLayouts(answer);
    if (const Row *soa = answer["large/soa-double"], *grouped = answer["large/grouped-loads"];
        soa != nullptr && soa->cache != "warm") {
        answer.say(
            "With <size large/soa-double> particles and one step a launch, the state comes from device memory, and "
            "padding is a third more bytes to move. The aligned struct takes <time large/aligned-double>, the plain "
            "one <time large/struct-double>, and SoA <time large/soa-double>.");
        if (grouped != nullptr && isFaster(*grouped, *soa))
            answer.add(
                "SoA's arrays might overlap, so each += waits for the one before; with the loads before the stores it "
                "takes <time large/grouped-loads>.");
    }
    answer.say(
        "Pointers in constant memory (<time constant-pointers>) and a preference for L1 (<time prefer-l1>) remove no "
        "load or store. Keeping the state in registers does: <time registers-double>, or <time registers-float> with "
        "float literals. Larmor's own kernel also takes a uniform field's step as three shears. It takes <time "
        "larmor>, which is <against larmor soa-double> SoA.");
    answer.say(
        "A speed-up is only as good as its baseline. The naive CPU loop takes <time cpu-naive>, as each step waits for "
        "the last. With many particles at once in SIMD lanes, one core takes <time cpu-simd>, and <cores "
        "cpu-all-cores> <time cpu-all-cores>.");
    answer.add(
        "Larmor's kernel is <against larmor cpu-naive> the naive loop, and <against larmor cpu-all-cores> all cores.");
    return answer.text;
}

}  // namespace larmor::lab
