#include "formula/cuda_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace larmor {
namespace {

std::string nameOf(const ProgramCode& code, int value) {
    constexpr std::array inputs{"position.x",  "position.y",  "position.z",    "passage.u.x",
                                "passage.u.y", "passage.u.z", "passage.delay", "passage.span"};
    if (value < ProgramCode::firstFixed) return inputs[value];
    if (value < code.firstTimed()) return fmt::format("fixed[{}]", value - ProgramCode::firstFixed);
    if (value < code.firstResult()) return fmt::format("__ldg(timed + {})", value - code.firstTimed());
    return fmt::format("v{}", value - code.firstResult());
}

struct ProgramSource {
    std::string cells;  ///< the members of Memory
    std::string body;

    void addSample(const ProgramCode& code, int index, const std::string& point) {
        const auto& [grid, terms] = code.samples[code.instructions[index].sample];
        const GridLookup& lookup = code.grids[grid];
        constexpr std::size_t mostInSmallGrid = 2'300'000;  // nodes; about 37 MB
        const int rank = lookup.grid->rank;
        const char* stored = lookup.grid->narrow          ? "PaddedNode<float>"
                             : readsOnlyPairs(code, grid) ? "PairNode<Real>"
                                                          : "PaddedNode<Real>";
        cells += lookup.grid->degree > 0
                     ? fmt::format("        HarmonicCell<Real, {}> cell{};\n", lookup.grid->degree, index)
                 : lookup.grid->cubic ? fmt::format("        CubicCell<Real, {}, {}> cell{};\n", rank, stored, index)
                                      : fmt::format("        LinearCell<Real, {}, {}, {}> cell{};\n", rank, stored,
                                                    lookup.grid->values.size() <= mostInSmallGrid, index);
        body += fmt::format("        memory.cell{}.moveTo(grids[{}], {{{}}}, memory.gate);\n", index, grid, point);
        // The channels of one derivative are summed together, so that each node is loaded once.
        std::vector<Orders> summed;
        std::string derivatives;
        for (const GridTerm& term : terms) {
            if (std::ranges::count(summed, term.orders) > 0) continue;
            summed.push_back(term.orders);
            derivatives += fmt::format(", Derivative<{}>()", fmt::join(term.orders, ", "));
        }
        body +=
            fmt::format("        const auto s{0} = sumsOf(memory.cell{0}, grids[{1}]{2});\n", index, grid, derivatives);
        for (int value = index; const GridTerm& term : terms) {
            const auto place = std::ranges::find(summed, term.orders) - summed.begin();
            const std::string number = fmt::format("s{}[{}].{}", index, place, "xyz"[term.channel]);
            if (value == index) body += fmt::format("        const bool missing{0} = {1} != {1};\n", index, number);
            body += fmt::format("        const Real v{} = {}{};\n", value++,
                                lookup.zeroOutside ? fmt::format("missing{} ? 0 : ", index) : "", number);
        }
        if (lookup.hasEdge()) body += fmt::format("        memory.offMap |= missing{};\n", index);
    }
};

}  // namespace

const Grid* soleMapOf(const ProgramCode& code) {
    return code.grids.size() == 1 && code.stepCost() < code.grids[0].cost() + 100 ? code.grids[0].grid.get() : nullptr;
}

bool readsOnlyPairs(const ProgramCode& code, int grid) {
    const auto readsThird = [&](const ProgramCode::Sample& sample) {
        return sample.grid == grid && std::ranges::count(sample.terms, 2, &GridTerm::channel) > 0;
    };
    const Grid& own = *code.grids[grid].grid;
    return own.cubic && own.rank == 2 && std::ranges::none_of(code.samples, readsThird);
}

std::string cudaSourceOf(const ProgramCode& code, std::string_view structName) {
    const auto name = [&](int value) { return nameOf(code, value); };
    ProgramSource source;
    for (int index = 0; index < std::ssize(code.instructions); ++index) {
        const auto& [op, operands, sample] = code.instructions[index];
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
    const Grid* map = soleMapOf(code);
    const bool isOneCubicMap = map != nullptr && map->cubic && map->rank == 3;
    std::vector<std::string> outputs(code.outputs.size());
    std::ranges::transform(code.outputs, outputs.begin(), name);
    return fmt::format(
        "struct {} {{\n"
        "    static constexpr bool constant = {};\n"
        "    static constexpr bool hasEdge = {};\n"
        "    static constexpr bool isOneCubicMap = {};\n"
        "    static constexpr int timedCount = {};\n"
        "    static constexpr int stepCost = {};\n"
        "    using Results = Outputs<Real, {}>;\n"
        "{}    Real fixed[{}];\n\n"
        "    struct Memory {{\n{}{}        bool offMap = false;\n    }};\n\n"
        "    __device__ Results at(const Vec3<Real>& position, const Real* timed, Memory& memory,\n"
        "                          const Passage<Real>& passage = {{}}) const {{\n"
        "{}        return {{{{{}}}}};\n    }}\n\n"
        "    __device__ Results at(const Vec3<Real>& position, const Real* timed, const Passage<Real>& passage = {{}}) "
        "const {{\n"
        "        Memory memory{};\n"
        "        return at(position, timed, memory, passage);\n    }}\n\n"
        "    __device__ bool isOffMap(const Vec3<Real>& position, const Real* timed, const Passage<Real>& passage) "
        "const {{\n"
        "        Memory memory;\n"
        "        at(position, timed, memory, passage);\n"
        "        return memory.offMap;\n    }}\n}};\n",
        structName, code.isConstant(), code.hasEdge(), isOneCubicMap, code.timedCount, code.stepCost(), outputs.size(),
        code.grids.empty() ? "" : fmt::format("    GridView<Real> grids[{}];\n", code.grids.size()),
        std::max(code.fixedCount, 1), code.grids.empty() ? "" : "        CellGate gate;\n", source.cells, source.body,
        fmt::join(outputs, ", "), code.grids.empty() ? "" : "{{.fresh = true}}");
}

}  // namespace larmor
