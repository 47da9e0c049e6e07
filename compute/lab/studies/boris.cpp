#include <fmt/format.h>

#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/studies/boris_problem.h"
#include "scene/model.h"

namespace larmor::lab {
namespace {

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
               {{"constant-pointers", "SoA, pointers in __constant__", Runs::Gpu, "boris_constant.cuh",
                 "borisConstantPointers",
                 soa + "\n    const Layout both[] = {Layout::over(positions.data(), padded), "
                       "Layout::over(velocities.data(), padded)};"
                       "\n    check(cudaMemcpyToSymbol(constantArrays, both, sizeof both));",
                 "@KERNEL@<<<@LAUNCH@>>>(problem);"},
                {"prefer-l1", "SoA, a preference for L1", Runs::Gpu, "boris_in_memory.cuh",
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
