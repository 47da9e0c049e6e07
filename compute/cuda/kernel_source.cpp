#include "cuda/kernel_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formula/cuda_source.h"
#include "formula/program_listing.h"
#include "processes/process_kind.h"

namespace larmor {
namespace {

const char* typeName(bool float64) {
    return float64 ? "double" : "float";
}

std::string preamble(const char* header, bool float64) {
    return fmt::format(
        "#include \"{}\"\n"
        "#include \"kernel/math/operations.h\"\n"
        "#include \"kernel/math/outputs.h\"\n"
        "using namespace larmor;\n"
        "using Real = {};\n\n",
        header, typeName(float64));
}

std::string programSource(const ProgramCode& code, std::string_view name = "SceneProgram") {
    return (code.grids.empty() ? "" : "#include \"cuda/cells.cuh\"\n") + cudaSourceOf(code, name) + "\n";
}

/// Of the field or the outlook. Particles with their own times all read the first row of the time table.
std::string programSource(const KernelSpec& kernel, const ProgramCode& code, std::string_view name) {
    if (!kernel.interpreted) return programSource(code, name);
    return fmt::format("#include \"kernel/math/interpreted_program.h\"\nusing {} = InterpretedProgram<Real, {}, {}>;\n",
                       name, code.outputs.size(), kernel.ownTimes ? 0 : code.timedCount);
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
const char* registerLimitOf(const KernelSpec& kernel, bool paints = false) {
    const ProgramCode& field = kernel.field;
    // Blocks of one warp spread a few centres over the whole device.
    // A short program needs fewer registers, and one that waits for a large map needs more threads.
    if (kernel.ofCentres)
        return field.stepCost() < 300 || field.stepCost() > 1500 ? "__launch_bounds__(32, 12)"
                                                                 : "__launch_bounds__(32, 8)";
    if (kernel.float64 || kernel.isWatched() || kernel.interpreted) return "";
    // Most frames of one that paints take no look, which is the part that would spill.
    if (kernel.ownTimes) return field.stepCost() >= 100 ? "" : paints ? "__maxnreg__(48)" : "__maxnreg__(64)";
    if (field.stepCost() < 100) return "__maxnreg__(40)";
    const Grid* map = soleMapOf(field);
    // Only 256 threads fit, and two blocks need not wait for each other.
    if (map != nullptr && map->cubic && map->rank == 3) return "__launch_bounds__(128, 2)";
    // More threads than this allows would crowd each other's cells out of the L1 cache.
    return map != nullptr && !map->cubic ? "__launch_bounds__(128, 7)" : "";
}

std::string programParameter(const char* type, const char* name, const ProgramCode& code, bool float64,
                             ProgramRole role) {
    return fmt::format(
        fmt::runtime(isPassedByAddress(code, float64, role) ? "const {}& {}" : "const __grid_constant__ {} {}"), type,
        name);
}

std::string fieldParameter(const ProgramCode& field, bool float64) {
    return programParameter("SceneProgram", "field", field, float64, ProgramRole::Field);
}

/// The parameters that every push kernel starts with.
std::string pushParameters(const KernelSpec& kernel) {
    const std::string first = "const __grid_constant__ PushArguments<Real> arguments, ";
    if (kernel.interpreted)
        return first + "const SceneProgram& field" + (kernel.choosesSteps() ? ", const SceneOutlook& outlook" : "");
    std::string common = first + fieldParameter(kernel.field, kernel.float64);
    if (!kernel.choosesSteps()) return common;
    return common + ", " +
           programParameter("SceneOutlook", "outlook", kernel.outlook, kernel.float64, ProgramRole::Outlook);
}

/// `rest` are the arguments after the programs.
std::string pushCall(const KernelSpec& kernel, const std::string& rest) {
    if (kernel.ofCentres) return fmt::format("pushCentres<Scene>(arguments, field, outlook, {})", rest);
    return fmt::format("push{}{}<Scene>(arguments, field, {}{})", kernel.ownTimes ? "Own" : "",
                       kernel.isWatched() ? "Watched" : "Freely",
                       kernel.choosesSteps() ? "outlook, "
                       : kernel.ownTimes     ? "SetSteps(), "
                                             : "",
                       rest);
}

std::string observerSource(const ObserverCode& observer) {
    const auto& [tallies, atWalls, stops, timedCount] = observer.shape;
    return fmt::format(
        "{}"
        "struct SceneTallies {{\n"
        "    static constexpr int tallies = {};\n"
        "    static constexpr unsigned atWalls = {};\n"
        "    static constexpr bool stops = {};\n"
        "    static constexpr int timedCount = {};\n}};\n\n"
        "struct TallyList {{\n"
        "    Tally<Real> each[SceneTallies::tallies + 1];\n}};\n\n",
        programSource(observer.program, "ObserverProgram"), tallies, atWalls, stops, timedCount);
}

std::string observerParameters(const ObserverCode& observer, bool float64) {
    return "const __grid_constant__ TallyList tallies, " +
           programParameter("ObserverProgram", "observer", observer.program, float64, ProgramRole::Observer);
}

/// All but the kernel's own function.
std::string sceneSource(const KernelSpec& kernel, bool paints = false) {
    const char* header = kernel.ofCentres     ? "cuda/centre_flight.cuh"
                         : kernel.ownTimes    ? "cuda/own_flight.cuh"
                         : kernel.isWatched() ? "cuda/watched_flight.cuh"
                                              : "cuda/free_flight.cuh";
    std::string source = preamble(header, kernel.float64) + programSource(kernel, kernel.field, "SceneProgram"),
                processes = "Real";
    if (kernel.choosesSteps()) source += programSource(kernel, kernel.outlook, "SceneOutlook");
    for (std::set<const ProcessKind*> defined; const ProcessKind* process : kernel.processes) {
        if (defined.insert(process).second) source += process->header;
        processes += fmt::format(", {}<Real>", process->structName);
    }
    return source + (kernel.walls.empty() ? "" : wallsSource(kernel.walls)) +
           fmt::format(
               "struct Scene {{\n"
               "    static constexpr bool ownTimes = {}, choosesSteps = {}, bounces = {}, paints = {}, electric = {};\n"
               "    static constexpr bool wallsMeetCentres = {}, centresTurn = {}, centresKeepMomentum = {};\n"
               "    static constexpr Pusher pusher = Pusher({});\n"
               "    using Program = SceneProgram;\n"
               "    using Motion = Mover<Real, {}, {}, pusher>;\n"
               "    using Processes = CompiledProcesses<{}>;\n}};\n\n",
               kernel.ownTimes, kernel.choosesSteps(), kernel.bounces, paints, kernel.field.electric,
               kernel.wallsMeetCentres, kernel.centresTurn, kernel.centresKeepMomentum, int(kernel.pusher),
               kernel.relativistic, kernel.changesEnergy(), processes);
}

}  // namespace

bool isPassedByAddress(const ProgramCode& field, bool float64, ProgramRole role) {
    // Of a kernel's 32,764; walls and maps may need most of the rest.
    const std::size_t mostBytes = role == ProgramRole::Field ? 16'000 : 2000;
    return field.fixedCount * (float64 ? sizeof(double) : sizeof(float)) > mostBytes;
}

// Fast float32 costs 2 ulp, and saves a third of a dipole's instructions.
KernelSource pushKernelSource(const KernelSpec& kernel) {
    std::string source = sceneSource(kernel), parameters = pushParameters(kernel);
    if (!kernel.loads && std::ranges::count(kernel.walls, WallShape::Mesh) == 0)
        source.insert(0, "#define LARMOR_WITHOUT_MESHES\n");
    if (kernel.ofCentres) source.insert(0, "#define LARMOR_OF_CENTRES\n");
    if (!kernel.walls.empty()) parameters += ", const __grid_constant__ SceneWalls walls";
    if (kernel.observer.isPresent()) {
        source += observerSource(kernel.observer);
        parameters += ", " + observerParameters(kernel.observer, kernel.float64);
    }
    const std::string rest =
        !kernel.isWatched() ? "[](Count, const Particle<Real>&) {}"
                            : fmt::format("{}, {}", kernel.walls.empty() ? "NoWalls()" : "walls",
                                          kernel.observer.isPresent()
                                              ? "Observer<Real, ObserverProgram, SceneTallies>{&observer, tallies.each}"
                                              : "NoObserver()");
    return {source + fmt::format("__global__ void {}\npush({}) {{\n    {};\n}}\n", registerLimitOf(kernel), parameters,
                                 pushCall(kernel, rest)),
            "push", true};
}

std::optional<KernelSource> standInSource(KernelSpec kernel) {
    if (kernel.hasCentres() || kernel.mayPaint || !listingOf<float>(kernel.field, {}) ||
        !listingOf<float>(kernel.outlook, {}))
        return std::nullopt;
    kernel.interpreted = true;
    return pushKernelSource(kernel);
}

KernelSource paintingKernelSource(const KernelSpec& kernel) {
    return {"#include \"cuda/images.cuh\"\n" + sceneSource(kernel, true) +
                fmt::format(
                    "__global__ void {}\npushAndPaint({}, const __grid_constant__ Painter painter) {{\n    {};\n}}\n",
                    registerLimitOf(kernel, true), pushParameters(kernel), pushCall(kernel, "painter")),
            "pushAndPaint", true};
}

KernelSource birthKernelSource(const ProgramCode& field, bool float64) {
    return {
        preamble("kernel/births/birth.h", true) + programSource(field) +
            fmt::format("__global__ void create(ParticleArrays<{}> arrays, SourceSpec source, ParticleRange range,\n"
                        "                       bool again, {}) {{\n"
                        "    const Count id = range.first + Count(blockIdx.x) * blockDim.x + threadIdx.x;\n"
                        "    if (id < range.end()) createParticle(arrays, source, id, again, field);\n"
                        "}}\n",
                        typeName(float64), fieldParameter(field, true)),
        "create"};
}

KernelSource snapshotKernelSource(const ObserverCode& observer, bool float64) {
    return {
        preamble("cuda/snapshot.cuh", float64) + observerSource(observer) +
            fmt::format(
                "__global__ void __launch_bounds__({})\n"
                "tally(ParticleArrays<Real> arrays, ParticleRange range, Real inverseScale, Weigher weigher,\n"
                "      const Real* timed, unsigned char* shades, {}) {{\n"
                "    tallyParticles<{}>(arrays, range, inverseScale, weigher, tallies.each, observer, timed, shades);\n"
                "}}\n",
                snapshotBlockSize, observerParameters(observer, float64), observer.shape.tallies),
        "tally", true};
}

}  // namespace larmor
