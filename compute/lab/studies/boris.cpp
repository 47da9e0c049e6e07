#include <fmt/format.h>

#include "lab/kernels/boris_layouts.h"
#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/studies/boris_problem.h"
#include "lab/wording.h"
#include "scene/model.h"

namespace larmor::lab {
namespace {

struct BorisLayout {
    std::string name;
    std::string label;
    std::string type;
    bool padded;  ///< like the next, as in Variant
    bool interleaved;
};

inline const std::vector<BorisLayout> borisLayouts{
    {"struct", "12-byte struct", "ArrayOfStructs<Packed>", false, true},
    {"aligned", "Struct aligned to 16 bytes", "ArrayOfStructs<Aligned>", true, true},
    {"float3", "CUDA's float3", "ArrayOfStructs<float3>", false, true},
    {"float4", "CUDA's float4", "ArrayOfStructs<float4>", true, true},
    {"soa", "SoA", "StructOfArrays", false, false}};

std::string larmorSource() {
    const Model model = buildModel(crossedFields(1));
    return pushKernelSource({Program(model.field, int(model.parameters.size())).code()}).text;
}

std::vector<Variant> borisVariants() {
    const auto laidOut = [](const std::string& type) { return "using Layout = " + type + ";"; };
    const std::string soa = laidOut("StructOfArrays");
    std::vector<Variant> all;
    for (const std::string literal : {"double", "float"}) {
        for (const BorisLayout& layout : borisLayouts) {
            all.push_back({.name = layout.name + "-" + literal,
                           .label = fmt::format("{}, {} literals", layout.label, literal),
                           .runs = Runs::Gpu,
                           .file = "boris_in_memory.cuh",
                           .kernel = fmt::format("borisInMemory<{}, {}>", layout.type, literal),
                           .setUp = laidOut(layout.type),
                           .padded = layout.padded,
                           .interleaved = layout.interleaved});
        }
    }
    all.insert(all.end(),
               {{"constant-pointers", "SoA, pointers in constant memory", Runs::Gpu, "boris_constant.cuh",
                 "borisConstantPointers",
                 soa + "\n    const Layout both[] = {Layout::over(positions.data(), padded), "
                       "Layout::over(velocities.data(), padded)};"
                       "\n    check(cudaMemcpyToSymbol(constantArrays, both, sizeof both));",
                 "@KERNEL@<<<@LAUNCH@>>>(problem);"},
                {"prefer-l1", "SoA, asking for more L1 cache", Runs::Gpu, "boris_in_memory.cuh",
                 "borisInMemory<StructOfArrays, double>",
                 soa + "\n    check(cudaFuncSetAttribute(@KERNEL@, cudaFuncAttributePreferredSharedMemoryCarveout, "
                       "cudaSharedmemCarveoutMaxL1));"},
                {"grouped-loads", "SoA, loads before stores", Runs::Gpu, "boris_grouped.cuh", "borisGroupedLoads", soa},
                {"registers-double", "In registers, double literals", Runs::Gpu, "boris_in_registers.cuh",
                 "borisInRegisters<double>", soa},
                {"registers-float", "In registers, float literals", Runs::Gpu, "boris_in_registers.cuh",
                 "borisInRegisters<float>", soa},
                {.name = "larmor",
                 .label = "Larmor's own kernel",
                 .runs = Runs::Gpu,
                 .kernel = "push",
                 .call = "@KERNEL@<<<@LAUNCH@>>>(arguments, SceneProgram{});",
                 .handout = "larmor",
                 .generated = larmorSource},
                {"cpu-naive", "CPU, naive scalar loop", Runs::Scalar, "boris_naive.h", "borisNaive",
                 laidOut("ArrayOfStructs<Packed>")},
                {"cpu-simd", "CPU, SIMD on one core", Runs::Simd, "boris_lanes.h", "borisLanes", soa},
                {"cpu-all-cores", "CPU, SIMD on all cores", Runs::AllCores, "boris_lanes.h", "borisLanes", soa}});
    return all;
}

/// Where shears do not serve, Larmor's kernel still folds the two electric impulses into one.
double ownOperations(Count steps) {
    constexpr Count stepsInARadian = 100;
    return steps >= stepsInARadian ? 6 : 18;
}

Row rowOf(const std::string& part, const std::string& variant, Count particles, Count steps, const Launch& launch) {
    Row row = borisStudy().row(part, variant, particles, launch);
    const bool loadsOnce = !row.cuda || variant == "larmor" || variant.starts_with("registers");
    row.steps = steps;
    row.footprint = (borisStudy().variant(variant)->padded ? 32.0 : 24.0) * double(particles);
    row.bytes = 48.0 * double(particles) * double(loadsOnce ? 1 : steps);
    row.operations = (variant == "larmor" ? ownOperations(steps) : 21.0) * double(particles) * double(steps);
    return row;
}

std::vector<Row> borisPlan(const KnobValues& knobs, const Machine& machine) {
    const Count size = knobs.at("size");
    const Count large = knobs.at("large-size");
    const Count steps = knobs.at("steps");
    const Launch launch{{knobs.at("blocks-per-sm") * machine.multiprocessors}, {knobs.at("block-size")}};
    std::vector<Row> rows;
    for (const Variant& variant : borisStudy().variants)
        rows.push_back(rowOf("main", variant.name, size, steps, launch));
    for (const char* variant : {"aligned-double", "soa-double", "registers-float", "larmor"}) {
        for (const Count block : sweptBlockSizes)
            rows.push_back(rowOf("block-sizes", variant, size, steps, {launch.grid, {block}}));
    }
    if (large == 0) return rows;
    // One step a launch: from its second step on, a particle is in the cache however many there are.
    for (int shift = 12; shift >= 0; shift -= 2) {
        for (const char* variant : {"aligned-float", "struct-float", "soa-float"}) {
            if (large >> shift > 0) rows.push_back(rowOf("sizes", variant, large >> shift, 1, launch));
        }
    }
    for (const char* literal : {"-double", "-float"}) {
        for (const BorisLayout& layout : borisLayouts)
            rows.push_back(rowOf("large", layout.name + literal, large, 1, launch));
    }
    rows.push_back(rowOf("large", "grouped-loads", large, 1, launch));
    return rows;
}

Report reported() {
    Report report;
    const auto add = [&](const char* variant, const char* label, double seconds, double speedUp) {
        report.rows.push_back({.study = "boris",
                               .part = "main",
                               .variant = variant,
                               .label = label,
                               .cuda = true,
                               .size = 50'000,
                               .steps = 1000,
                               .timing = {seconds, seconds, seconds},
                               .correct = true,
                               .baseline = "one core of that machine",
                               .speedUp = speedUp});
    };
    add("struct-double", "Tesla C2070: struct, float3", 21.8e-3, 60);
    add("aligned-double", "Tesla C2070: aligned struct", 24.5e-3, 53);
    add("soa-double", "Another machine: SoA", 12.3e-3, 75);
    return report;
}

/// Asks the layout itself where each lane's x lies.
template <class Layout>
WarpAccess accessUnderLayout(const char* label) {
    alignas(128) std::array<float, 4 * warpThreads> memory{};
    const Layout layout = Layout::over(memory.data(), warpThreads);
    return accessOf(label, [&](int lane) { return &layout.x(lane) - memory.data(); });
}

std::vector<WarpAccess> layoutAccesses() {
    return {accessUnderLayout<ArrayOfStructs<Packed>>("12-byte struct, or float3"),
            accessUnderLayout<ArrayOfStructs<Aligned>>("Struct aligned to 16 bytes, or float4"),
            accessUnderLayout<StructOfArrays>("Struct of arrays (SoA)")};
}

constexpr const char* layoutNote =
    "In a struct of arrays (SoA), x, y and z have an array each. A double literal, 0.5, makes a sum float64; a float "
    "literal, "
    "0.5f, does not.";

Chart& layoutBars(Charts& charts, const Results& results, const char* name, const std::string& part,
                  const char* finding) {
    Chart& chart = charts.bars({name, "Structs against SoA, in global memory", finding, layoutNote}, part);
    if (const Row* row = results.find(part, "soa-double"))
        chart.title += row->footprint > results.report().machine.l2Bytes ? "; too large for the L2 cache"
                                                                         : "; within the L2 cache";
    for (const BorisLayout& layout : borisLayouts) {
        for (const std::string literal : {"double", "float"})
            chart.addBar(literal + " literals", layout.label, results.last(part, layout.name + "-" + literal));
    }
    return chart;
}

std::vector<Chart> borisCharts(const Results& results) {
    Charts charts(borisStudy(), {results, "main"}, "particle");
    layoutBars(
        charts, results, "Layouts", "main",
        "Alignment pads three floats to four. With double literals, the aligned struct is <against aligned-double "
        "struct-double> the 12-byte one, and SoA is <against soa-double struct-double> the 12-byte one.");
    layoutBars(
        charts, results, "Beyond L2", "large",
        "The padding is a third more bytes to move, and the aligned struct is <against aligned-double struct-double> "
        "the 12-byte one. With its loads before its stores, SoA is <against grouped-loads soa-double> plain SoA.")
        .addBar("double literals", "SoA, loads before stores", results.last("large", "grouped-loads"));
    charts.bars({"One change", "SoA, with one change at a time",
                 "Registers spare the loads and stores of each step. That is <against registers-double soa-double> SoA "
                 "in memory, and with float literals too, <against registers-float soa-double> SoA in memory.",
                 layoutNote},
                "main",
                {"soa-double", "constant-pointers", "prefer-l1", "soa-float", "grouped-loads", "registers-double",
                 "registers-float", "larmor"});
    Chart& everything = charts.bars(
        {"Speed-ups", "From the naive CPU loop to Larmor's own kernel",
         "A speed-up is only as good as its baseline: Larmor's kernel is <against larmor cpu-naive> the naive loop, "
         "and <against larmor cpu-all-cores> <cores cpu-all-cores> with SIMD."},
        "main", {"cpu-naive", "cpu-simd", "cpu-all-cores", "aligned-double", "struct-double", "soa-double", "larmor"});
    for (const Row& row : borisStudy().reported.rows) {
        if (sizeInWords(row, "particle") != everything.size) continue;
        everything.addBar(reportedTitle, row.label, &row);
        everything.seriesNamed(reportedTitle).reported = true;
    }
    const std::vector<WarpAccess> access = layoutAccesses();
    charts.sectors("What one warp touches when each of its threads loads its particle's x",
                   fmt::format("SoA wastes nothing on one load, but over x, y and z together the three layouts cover "
                               "{}, {} and {} sectors.",
                               access[0].sectors.size(), access[1].sectors.size(), 3 * access[2].sectors.size()),
                   access);
    const Quantity pushes{{"pushes a second", "/s"},
                          [](const Row& row) { return double(row.size) * double(row.steps); }};
    Chart& sizes = charts.lines({"Size", "The rate against the number of particles",
                                 "The extra bytes of padding count once the card is full. With <size "
                                 "struct-float@first> particles, the aligned struct is <against "
                                 "aligned-float@first struct-float@first> the 12-byte one; with <size struct-float>, "
                                 "it is <against aligned-float struct-float> the 12-byte one.",
                                 "A push is one step of one particle."},
                                "sizes", {}, pushes);
    sizes.markers = {{results.report().machine.l2Bytes / 24, "24 bytes a particle fill the L2 cache"}};
    charts.blockSizes("With few particles, large blocks leave some multiprocessors idle. For Larmor's kernel,",
                      "larmor");
    charts.roofline(
        "Registers move a kernel to the right, away from the limit of bandwidth. SoA in memory reaches <ceiling "
        "soa-double>, and Larmor's kernel <ceiling larmor>.",
        "main",
        {"aligned-double", "soa-double", "soa-float", "registers-double", "larmor", "cpu-naive", "cpu-all-cores"});
    return charts.all;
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

Paragraphs borisAnswer(const Results& results) {
    Answer answer(results, "main");
    explainLayouts(answer);
    if (const Row* soa = answer["large/soa-double"]; soa != nullptr && soa->cache != "warm") {
        answer.say(
            "With <size large/soa-double> particles and one step a launch, the state comes from device memory, and "
            "padding is a third more bytes to move. The aligned struct takes <time large/aligned-double>, the plain "
            "one <time large/struct-double>, and SoA <time large/soa-double>.");
        answer.add(
            "<if-faster large/grouped-loads large/soa-double>SoA's arrays might overlap, so each += waits for the one "
            "before; with the loads before the stores it takes <time large/grouped-loads>.");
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

}  // namespace

const Study& borisStudy() {
    static const Study study{
        .name = "boris",
        .title = "Structs, SoA and registers",
        .question = "Why did aligning my struct make it slower, and what is faster?",
        .summary =
            "The Boris mover with an array of structs, with a struct of arrays (SoA), and on to Larmor's own kernel.",
        .knobs = {{"size", "Particles", 50'000, 0, 2'000'000'000, true},
                  {"steps", "Steps", 1000, 1, 20'000},
                  {"large-size", "Particles beyond L2", 1 << 24, 0, 2'000'000'000, true, true},
                  blockSizeKnob,
                  {"blocks-per-sm", "Blocks a multiprocessor", 15, 1, 4096, false, true}},
        .variants = borisVariants(),
        .partTitles = {{"large", "Beyond L2"}},
        .gpuCall = "@KERNEL@<<<@LAUNCH@>>>(position, velocity, problem);",
        .cpuCall = "@KERNEL@(position, velocity, problem, first, last);",
        .bytesEach = [](const KnobValues&) { return 68.0; },  // the widest layout, and Larmor's own beside it
        .plan = borisPlan,
        .prepare = makeBorisProblem,
        .baselineOf = [](const Row&) { return "cpu-naive"; },
        .charts = borisCharts,
        .explain = borisAnswer,
        .reported = reported()};
    return study;
}

}  // namespace larmor::lab
