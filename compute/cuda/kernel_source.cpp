#include "cuda/kernel_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formula/cuda_source.h"
#include "processes/process_kind.h"

namespace larmor {
namespace {

const char* typeName(bool float64) {
    return float64 ? "double" : "float";
}

std::string preamble(const char* header, const ProgramCode& field, bool float64) {
    return fmt::format(
        "#include \"{}\"\n"
        "{}"
        "#include \"kernel/math/operations.h\"\n"
        "#include \"kernel/math/outputs.h\"\n"
        "using namespace larmor;\n"
        "using Real = {};\n\n{}\n",
        header, field.grids.empty() ? "" : "#include \"cuda/cells.cuh\"\n", typeName(float64), cudaSourceOf(field));
}

/// The shapes are fixed in the code; the sizes are arguments, so that a slider recompiles nothing.
std::string wallsSource(const std::vector<WallShape>& shapes) {
    std::string source = fmt::format(
        "struct SceneWalls {{\n"
        "    static constexpr bool present = true;\n"
        "    static constexpr bool slackShowsFailure = true;\n"
        "    static constexpr int count = {0};\n"
        "    Wall<Real> each[{0}];\n\n"
        "    template <class Visit>\n"
        "    __device__ __forceinline__ void forEach(const Visit& visit) const {{\n",
        shapes.size());
    for (std::size_t i = 0; i < shapes.size(); ++i)
        source += fmt::format("        visit(ShapeTag<WallShape({})>(), each[{}]);\n", int(shapes[i]), i);
    std::string choice;
    const std::set<WallShape> present(shapes.begin(), shapes.end());
    for (const WallShape shape : present) {
        const std::string name = fmt::format("WallShape({})", int(shape));
        choice = choice.empty() ? name : fmt::format("shape == {0} ? {0} : {1}", name, choice);
    }
    return source +
           fmt::format(
               "    }}\n\n"
               "    __device__ static WallShape among([[maybe_unused]] WallShape shape) {{ return {}; }}\n}};\n\n",
               choice);
}

/// Fewer registers leave enough threads to hide the latency of memory. Left to itself, the compiler spends up to 8 more
/// on keeping addresses.
const char* registerLimitOf(const KernelSpec& kernel) {
    const ProgramCode& field = kernel.field;
    if (kernel.float64 || kernel.events || !kernel.processes.empty()) return "";
    if (field.stepCost() < 100) return "__maxnreg__(40)";
    const bool oneLinearMap = field.grids.size() == 1 && !field.grids[0].grid->cubic;
    return oneLinearMap && field.stepCost() < field.grids[0].cost() + 100 ? "__maxnreg__(64)" : "";
}

std::string fieldParameter(const ProgramCode& field, bool float64) {
    return isPassedByAddress(field, float64) ? "const SceneProgram& field"
                                             : "const __grid_constant__ SceneProgram field";
}

/// All but the kernel's own function.
std::string sceneSource(const KernelSpec& kernel) {
    std::string source = preamble("cuda/push.cuh", kernel.field, kernel.float64), stages = "Real";
    for (std::set<const ProcessKind*> defined; const ProcessKind* process : kernel.processes) {
        if (defined.insert(process).second) source += process->header;
        stages += fmt::format(", {}<Real>", process->structName);
    }
    return source + (kernel.walls.empty() ? "" : wallsSource(kernel.walls)) +
           fmt::format(
               "struct Scene {{\n"
               "    static constexpr bool watched = {};\n"
               "    static constexpr Pusher pusher = Pusher({});\n"
               "    using Program = SceneProgram;\n"
               "    using Motion = Mover<Real, {}, {}, pusher>;\n"
               "    using Stages = CompiledStages<{}>;\n}};\n\n",
               kernel.isWatched(), int(kernel.pusher), kernel.relativistic, kernel.changesEnergy(), stages);
}

}  // namespace

bool isPassedByAddress(const ProgramCode& field, bool float64) {
    constexpr std::size_t mostBytes = 16'000;  // of a kernel's 32,764; walls and maps may need most of the rest
    return field.fixedCount * (float64 ? sizeof(double) : sizeof(float)) > mostBytes;
}

// Fast float32 costs 2 ulp, and saves a third of a dipole's instructions.
KernelSource pushKernelSource(const KernelSpec& kernel) {
    const bool walls = !kernel.walls.empty();
    return {sceneSource(kernel) +
                fmt::format("__global__ void {}\n"
                            "push(const __grid_constant__ PushArguments<Real> arguments, {}{}) {{\n"
                            "    pushParticles<Scene>(arguments, field, {}, [](Count, const Particle<Real>&) {{}});\n"
                            "}}\n",
                            registerLimitOf(kernel), fieldParameter(kernel.field, kernel.float64),
                            walls ? ", const __grid_constant__ SceneWalls walls" : "", walls ? "walls" : "NoWalls()"),
            "push", true};
}

KernelSource paintingKernelSource(const KernelSpec& kernel) {
    return {"#include \"cuda/images.cuh\"\n" + sceneSource(kernel) +
                fmt::format("__global__ void {}\n"
                            "pushAndPaint(const __grid_constant__ PushArguments<Real> arguments,\n"
                            "             {},\n"
                            "             const __grid_constant__ Painter painter) {{\n"
                            "    pushParticles<Scene>(arguments, field, NoWalls(), painter);\n"
                            "}}\n",
                            registerLimitOf(kernel), fieldParameter(kernel.field, kernel.float64)),
            "pushAndPaint", true};
}

KernelSource birthKernelSource(const ProgramCode& field, bool float64) {
    return {
        preamble("kernel/births/birth.h", field, true) +
            fmt::format("__global__ void create(ParticleArrays<{}> arrays, SourceSpec source, ParticleRange range,\n"
                        "                       bool again, {}) {{\n"
                        "    const Count id = range.first + Count(blockIdx.x) * blockDim.x + threadIdx.x;\n"
                        "    if (id < range.end()) createParticle(arrays, source, id, again, field);\n"
                        "}}\n",
                        typeName(float64), fieldParameter(field, true)),
        "create"};
}

KernelSource censusKernelSource(const ProgramCode& field, bool float64) {
    return {preamble("cuda/census.cuh", field, float64) +
                fmt::format("__global__ void __launch_bounds__({0})\n"
                            "count(ParticleArrays<Real> arrays, ParticleRange range, CensusSpec<Real> spec,\n"
                            "      {1}, const Real* timed, CensusOutput<Real> out) {{\n"
                            "    countParticles<{0}>(arrays, range, spec, field, timed, out);\n"
                            "}}\n",
                            censusBlockSize, fieldParameter(field, float64)),
            "count", true};
}

}  // namespace larmor
