#include "formula/cuda_source.h"

#include <fmt/format.h>

#include <algorithm>

namespace larmor {

std::string cudaFieldSource(const FieldCode& code) {
    const auto name = [&](int value) {
        if (value < FieldCode::firstFixed) return fmt::format("position.{}", "xyz"[value]);
        if (value < code.firstTimed()) return fmt::format("fixed[{}]", value - FieldCode::firstFixed);
        if (value < code.firstResult()) return fmt::format("__ldg(timed + {})", value - code.firstTimed());
        return fmt::format("v{}", value - code.firstResult());
    };
    std::string source = fmt::format(
        "struct SceneField {{\n"
        "    static constexpr bool electric = {};\n"
        "    static constexpr bool constant = {};\n"
        "    static constexpr int timedCount = {};\n"
        "    static constexpr int stepCost = {};\n"
        "    Real fixed[{}];\n\n"
        "    __device__ ScaledField<Real> at(const Vec3<Real>& position, const Real* timed) const {{\n",
        code.electric, code.isConstant(), code.timedCount, code.stepCost(), std::max(code.fixedCount, 1));
    int result = code.firstResult();
    for (const auto& [op, operands] : code.instructions) {
        std::vector<std::string> arguments(infoOf(op).operands);
        std::transform(operands.begin(), operands.begin() + infoOf(op).operands, arguments.begin(), name);
        source += fmt::format("        const Real {} = apply<Op::{}>({});\n", name(result++), infoOf(op).name,
                              fmt::join(arguments, ", "));
    }
    const auto vector = [&](int first) {
        return fmt::format("{{{}, {}, {}}}", name(code.outputs[first]), name(code.outputs[first + 1]),
                           name(code.outputs[first + 2]));
    };
    return source + fmt::format("        return {{{}, {}}};\n    }}\n}};\n", vector(0), vector(3));
}

}  // namespace larmor
