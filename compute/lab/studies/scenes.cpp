#include <algorithm>

#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/studies/scene_cases.h"
#include "support/resources.h"

namespace larmor::lab {
namespace {

Variant variantOf(const SceneCase& chosen) {
    Variant variant{chosen.name, chosen.label, chosen.runs};
    if (chosen.timed == Timed::NaiveLoop) {
        variant.file = "boris_naive.h";
        variant.kernel = "borisNaive";
    } else if (chosen.timed == Timed::UniformByHand || chosen.timed == Timed::DipoleByHand) {
        variant.file = "by_hand.h";
        variant.kernel = chosen.timed == Timed::UniformByHand ? "uniformByHand" : "dipoleByHand";
    } else {
        variant.kernel = "push";
        for (const std::string& change : chosen.overrides) variant.scene += "# With --set '" + change + "'\n";
        variant.scene += chosen.text();
    }
    return variant;
}

std::vector<Variant> sceneVariants() {
    std::vector<Variant> variants;
    for (const SceneCase& each : sceneCases()) variants.push_back(variantOf(each));
    return variants;
}

std::vector<Row> scenesPlan(const KnobValues& knobs, const Machine& /*machine*/) {
    const Count size = knobs.at("size");
    const Count large = knobs.at("large-size");
    const Count steps = knobs.at("steps");
    std::vector<Row> rows;
    const auto add = [&](const char* part, Count particles, Count rowSteps, const std::vector<std::string>& names) {
        for (const std::string& name : names)
            rows.emplace_back(scenesStudy().row(part, name, particles)).steps = rowSteps;
    };
    add("gpu", size, steps,
        {"uniform", "uniform-float64", "dipole", "belts", "belts-wall", "map", "equilibrium", "none-lost",
         "most-lost"});
    add("short", size, std::min<Count>(steps, 100), {"cubic-map", "bunch"});
    add("limiter", std::min<Count>(size, 1 << 20), steps, {"limiter"});
    add("limiter-few", std::min<Count>(size, 1 << 16), steps, {"limiter"});
    add("cpu-maps", std::min<Count>(size, 1 << 13), steps, {"cpu-map", "cpu-cubic-map", "cpu-limiter"});
    add("small", std::min<Count>(size, 50'000), steps, {"uniform", "cpu-naive", "cpu-uniform-all"});
    add("cpu", std::min<Count>(size, 1 << 18), steps,
        {"cpu-uniform", "cpu-uniform-by-hand", "cpu-narrow", "cpu-narrow-by-hand", "cpu-uniform-all", "cpu-dipole",
         "cpu-dipole-by-hand", "cpu-dipole-all"});
    constexpr Count frameSteps = 10;
    add("frames", size, frameSteps, {"edit"});
    for (const Count divisor : {100, 30, 10, 3, 1}) {
        if (large / divisor > 0) add("frames", large / divisor, frameSteps, {"cloud", "beam"});
    }
    return rows;
}

}  // namespace

std::string SceneCase::text() const {
    return std::string(resourceText("resources/" + scene + ".toml"));
}

const std::vector<SceneCase>& sceneCases() {
    using enum Runs;
    using enum Timed;
    const std::string uniform = "scenes/crossed-fields";
    const std::string dipole = "lab/scenes/dipole";
    const std::string belts = "scenes/radiation-belts";
    const std::string losses = "lab/scenes/losses";
    const std::string planet = R"(wall=[{shape="sphere", radius="R", role="obstacle"}])";
    static const std::vector<SceneCase> cases{
        {"uniform", "Uniform E and B", Gpu, uniform, 6},
        {"uniform-float64", "Uniform E and B, float64", Gpu, uniform, 6, Steps, {"run.precision=float64"}},
        {"dipole", "Dipole formula", Gpu, dipole, 38},
        {"belts", "Radiation belts", Gpu, belts, 58},
        {"belts-wall", "Radiation belts, with a wall", Gpu, belts, 62, Steps, {planet}},
        {"map", "128³ map", Gpu, "lab/scenes/map", 50},
        {"cubic-map", "128³ cubic map", Gpu, "lab/scenes/map", 300, Steps, {"field.0.interpolation=cubic"}},
        {"bunch", "Space charge on 128³ nodes", Gpu, "lab/scenes/bunch", 80},
        {"equilibrium",
         "G-EQDSK, with its limiter",
         Gpu,
         "scenes/shaped-tokamak",
         160,
         Steps,
         {"source.1.emit_over=0"}},
        {"limiter", "G-EQDSK, 555 corners, float64", Gpu, "lab/scenes/limiter", 160, Steps, {"run.precision=float64"}},
        {"none-lost", "Dipole in a wall, none lost", Gpu, losses, 41, Steps, {"parameters.share=1"}, false, true},
        {"most-lost", "Dipole in a wall, 90% lost", Gpu, losses, 41, Steps, {}, false, true},
        {"cloud", "A frame of a cloud", Gpu, dipole, 38, Frame},
        {"beam", "A frame of a one-pixel beam", Gpu, "lab/scenes/beam", 38, Frame},
        {"edit", "A new formula, and a frame", Gpu, dipole, 38, Edit},
        {"cpu-naive", "Uniform, naive scalar loop", Scalar, uniform, 21, NaiveLoop},
        {"cpu-uniform", "Uniform, one core", Simd, uniform, 6},
        {"cpu-uniform-by-hand", "Uniform, one core, intrinsics", Simd, uniform, 6, UniformByHand},
        {"cpu-narrow", "Uniform, no AVX-512", Simd, uniform, 6, Steps, {}, true},
        {"cpu-narrow-by-hand", "Uniform, no AVX-512, intrinsics", Simd, uniform, 6, UniformByHand, {}, true},
        {"cpu-uniform-all", "Uniform, all cores", AllCores, uniform, 6},
        {"cpu-dipole", "Dipole formula, one core", Simd, dipole, 42},
        {"cpu-dipole-by-hand", "Dipole, one core, intrinsics", Simd, dipole, 42, DipoleByHand},
        {"cpu-map", "128³ map, one core", Simd, "lab/scenes/map", 65},
        {"cpu-cubic-map",
         "128³ cubic map, one core",
         Simd,
         "lab/scenes/map",
         310,
         Steps,
         {"field.0.interpolation=cubic"}},
        {"cpu-limiter",
         "G-EQDSK, float64, one core",
         Simd,
         "lab/scenes/limiter",
         160,
         Steps,
         {"run.precision=float64"}},
        {"cpu-dipole-all", "Dipole formula, all cores", AllCores, dipole, 42}};
    return cases;
}

const SceneCase& sceneCaseNamed(const std::string& name) {
    return *std::ranges::find(sceneCases(), name, &SceneCase::name);
}

const Study& scenesStudy() {
    static const Study study{
        .name = "scenes",
        .title = "Larmor's own speed",
        .question = "How near does Larmor come to the limits of this machine?",
        .summary = "Whole scenes, run as the window and the commands run them, in float32 unless marked.",
        .knobs = {{"size", "Particles", 1 << 24, 0, 2'000'000'000, true},
                  {"steps", "Steps", 1000, 1, 20'000},
                  {"large-size", "Particles in a frame", 1'000'000'000, 0, 4'000'000'000, true, true, 37.0 / 61}},
        .variants = sceneVariants(),
        .partTitles = {{"gpu", "On the GPU"},
                       {"short", "Costly steps on the GPU"},
                       {"limiter", "Beside a fine limiter"},
                       {"limiter-few", "The same with few particles"},
                       {"cpu", "On the CPU"},
                       {"cpu-maps", "Maps on the CPU"},
                       {"small", "At the size of crossed-fields"},
                       {"frames", "With a 1920×1080 density image"}},
        .bytesEach = [](const KnobValues&) { return 61.0; },  // in float64
        .plan = scenesPlan,
        .prepare = makeScenesProblem,
        .baselineOf = [](const Row& row) { return row.part == "small" ? "cpu-naive" : ""; },
        .charts = scenesCharts,
        .explain = scenesAnswer};
    return study;
}

}  // namespace larmor::lab
