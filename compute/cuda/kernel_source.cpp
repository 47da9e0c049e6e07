#include "cuda/kernel_source.h"

#include <fmt/core.h>

#include "formula/cuda_source.h"

namespace larmor {

KernelSource pushKernelSource(const KernelSpec& kernel) {
    // A short step fits in 40 registers, which leaves enough threads to hide the latency of memory. Left to
    // itself, the compiler spends another 8 on keeping addresses.
    const bool isShort = !kernel.float64 && kernel.field.stepCost() < 100;
    const std::string text = fmt::format(
        "#include \"cuda/push.cuh\"\n"
        "#include \"physics/operations.h\"\n"
        "using namespace larmor;\n"
        "using Real = {};\n\n{}\n"
        "__global__ void {}\n"
        "push(const __grid_constant__ PushArguments<Real> arguments, const __grid_constant__ SceneField field) {{\n"
        "    pushParticles<{}>(arguments, field);\n"
        "}}\n",
        kernel.float64 ? "double" : "float", cudaFieldSource(kernel.field), isShort ? "__maxnreg__(40)" : "",
        kernel.relativistic);
    // Fast float32 costs 2 ulp, and saves a third of a dipole's instructions.
    return {text, "push", true};
}

}  // namespace larmor
