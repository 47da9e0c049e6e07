#include "formula/cuda_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace larmor {
namespace {

std::string nameOf(const FieldCode& code, int value) {
    if (value < FieldCode::firstFixed) return fmt::format("position.{}", "xyz"[value]);
    if (value < code.firstTimed()) return fmt::format("fixed[{}]", value - FieldCode::firstFixed);
    if (value < code.firstResult()) return fmt::format("__ldg(timed + {})", value - code.firstTimed());
    return fmt::format("v{}", value - code.firstResult());
}

struct FieldSource {
    std::string cells;  ///< the members of Memory
    std::string body;

    void addSample(const FieldCode& code, int index, const std::string& point) {
        const int grid = code.instructions[index].grid;
        const GridLookup& lookup = code.grids[grid];
        constexpr std::size_t mostInSmallGrid = 2'300'000;  // nodes; about 37 MB
        const int rank = lookup.grid->rank;
        if (cells.empty()) cells = "        CellGate gate;\n";
        cells += lookup.grid->cubic ? fmt::format("        CubicCell<Real, {}> cell{};\n", rank, index)
                                    : fmt::format("        LinearCell<Real, {}, {}> cell{};\n", rank,
                                                  lookup.grid->values.size() <= mostInSmallGrid, index);
        body += fmt::format(
            "        const GridSample<Real> s{0} = {1}(memory.cell{0}.at(grids[{2}], {{{3}}}, memory.gate));\n", index,
            lookup.zeroOutside ? "zeroIfMissing" : "", grid, point);
        int output = index;
        for (const char* member : {"value.x", "value.y", "value.z", "slopeU", "slopeV"})
            body += fmt::format("        [[maybe_unused]] const Real v{} = s{}.{};\n", output++, index, member);
        body += fmt::format("        memory.offMap |= v{0} != v{0};\n", index);
    }
};

}  // namespace

std::string cudaFieldSource(const FieldCode& code) {
    const auto name = [&](int value) { return nameOf(code, value); };
    FieldSource source;
    for (int index = 0; index < std::ssize(code.instructions); ++index) {
        const auto& [op, operands, grid] = code.instructions[index];
        std::vector<std::string> names(infoOf(op).operands);
        std::transform(operands.begin(), operands.begin() + infoOf(op).operands, names.begin(), name);
        const std::string arguments = fmt::format("{}", fmt::join(names, ", "));
        if (op == Op::Sample) {
            source.addSample(code, index, arguments);
        } else if (op != Op::Constant) {
            source.body +=
                fmt::format("        const Real v{} = apply<Op::{}>({});\n", index, infoOf(op).name, arguments);
        }
    }
    const auto vector = [&](int first) {
        return fmt::format("{{{}, {}, {}}}", name(code.outputs[first]), name(code.outputs[first + 1]),
                           name(code.outputs[first + 2]));
    };
    return fmt::format(
        "struct SceneField {{\n"
        "    static constexpr bool electric = {};\n"
        "    static constexpr bool constant = {};\n"
        "    static constexpr bool hasEdge = {};\n"
        "    static constexpr int timedCount = {};\n"
        "    static constexpr int stepCost = {};\n"
        "{}    Real fixed[{}];\n\n"
        "    struct Memory {{\n{}        bool offMap = false;\n    }};\n\n"
        "    __device__ ScaledField<Real> at(const Vec3<Real>& position, const Real* timed, Memory& memory) const {{\n"
        "{}        return {{{}, {}}};\n    }}\n\n"
        "    __device__ ScaledField<Real> at(const Vec3<Real>& position, const Real* timed) const {{\n"
        "        Memory memory;\n"
        "        return at(position, timed, memory);\n    }}\n\n"
        "    __device__ bool isOffMap(const Vec3<Real>& position, const Real* timed) const {{\n"
        "        Memory memory;\n"
        "        at(position, timed, memory);\n"
        "        return memory.offMap;\n    }}\n}};\n",
        code.electric, code.isConstant(), code.hasEdge(), code.timedCount, code.stepCost(),
        code.grids.empty() ? "" : fmt::format("    GridView<Real> grids[{}];\n", code.grids.size()),
        std::max(code.fixedCount, 1), source.cells, source.body, vector(0), vector(3));
}

}  // namespace larmor
