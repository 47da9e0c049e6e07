#include "formula/field_program.h"

#include <algorithm>
#include <utility>

#include "formula/factoring.h"
#include "support/error.h"
#include "support/text.h"

namespace larmor {
namespace {

std::vector<double> withHiddenParameters(std::span<const double> parameters, double kick, double lengthScale,
                                         double halfStep) {
    std::vector<double> all(parameters.begin(), parameters.end());
    all.insert(all.end(), {kick, lengthScale, halfStep});
    return all;
}

/// Returns the number of its first result. The outputs of one point share one instruction.
int addSample(FieldCode& code, const GridLookup& lookup, const std::array<int, 3>& point) {
    const int grid = int(std::ranges::find(code.grids, lookup) - code.grids.begin());
    if (grid == std::ssize(code.grids)) code.grids.push_back(lookup);
    const FieldCode::Instruction sample{Op::Sample, point, grid};
    const auto index = std::ranges::find(code.instructions, sample) - code.instructions.begin();
    if (index == std::ssize(code.instructions)) {
        code.instructions.push_back(sample);
        code.instructions.resize(index + gridOutputs, {Op::Constant});
    }
    return code.firstResult() + int(index);
}

}  // namespace

int FieldCode::stepCost() const {
    constexpr int moverCost = 30;
    int cost = moverCost + timedCount;
    for (const auto& [op, operands, grid] : instructions)
        cost += op == Op::Sample ? grids[grid].cost() : infoOf(op).cost;
    return cost;
}

FieldProgram::FieldProgram(FieldGraph field, int parameterCount) {
    const NodeId kick = field.graph.parameter(parameterCount);
    const NodeId lengthScale = field.graph.parameter(parameterCount + 1);
    const std::array<NodeId, 6> outputs =
        factorField(field, kick, lengthScale, field.graph.parameter(parameterCount + 2));
    graph_ = std::move(field.graph);

    // The coefficients are the nodes free of position that an output or an instruction reads.
    std::vector<NodeId> varying;
    coefficients_.assign(outputs.begin(), outputs.end());
    for (const NodeId id : graph_.reachableFrom(outputs)) {
        const Node& node = graph_[id];
        if (!node.usesPosition || id <= Graph::z) continue;
        varying.push_back(id);
        coefficients_.insert(coefficients_.end(), node.operands.begin(),
                             node.operands.begin() + infoOf(node.op).operands);
    }
    std::vector<bool> seen(graph_.size());
    std::erase_if(coefficients_, [&](NodeId id) {
        const bool drop = graph_[id].usesPosition || seen[id];
        seen[id] = true;
        return drop;
    });
    if (coefficients_.size() > coefficientLimit) {
        throw InputError("the fields need more than the limit of " + counted(coefficientLimit, "distinct coefficient"));
    }
    const auto timed = std::ranges::stable_partition(coefficients_, [&](NodeId id) { return !graph_[id].usesTime; });
    code_.timedCount = int(timed.size());
    code_.fixedCount = int(coefficients_.size()) - code_.timedCount;

    std::vector<int> valueOf(graph_.size());
    int values = 0;
    for (const NodeId id : {Graph::x, Graph::y, Graph::z}) valueOf[id] = values++;
    for (const NodeId id : coefficients_) valueOf[id] = values++;
    for (const NodeId id : varying) {
        const auto [a, b, c] = graph_[id].operands;
        const std::array operands{valueOf[a], valueOf[b], valueOf[c]};
        if (graph_[id].op == Op::Sample) {
            valueOf[id] = addSample(code_, graph_.grids()[std::size_t(graph_[id].value)], operands) + graph_[id].output;
        } else {
            valueOf[id] = code_.firstResult() + int(code_.instructions.size());
            code_.instructions.push_back({graph_[id].op, operands});
        }
    }
    std::ranges::transform(outputs, code_.outputs.begin(), [&](NodeId id) { return valueOf[id]; });
    code_.electric = outputs[0] != Graph::zero || outputs[1] != Graph::zero || outputs[2] != Graph::zero;
}

FieldCoefficients::FieldCoefficients(const FieldProgram& program, std::span<const double> parameters, double kick,
                                     double lengthScale, double halfStep)
    : evaluator_(program.graph_, program.coefficients_, withHiddenParameters(parameters, kick, lengthScale, halfStep)),
      timed_(program.coefficients_.begin() + program.code_.fixedCount, program.coefficients_.end()) {
    for (int i = 0; i < program.code_.fixedCount; ++i) fixed_.push_back(evaluator_[program.coefficients_[i]]);
}

void FieldCoefficients::appendTimed(double time, std::vector<double>& table) {
    evaluator_.evaluate({}, time);
    for (const NodeId id : timed_) table.push_back(evaluator_[id]);
}

bool FieldCode::hasEdge() const {
    return std::ranges::count(grids, false, &GridLookup::zeroOutside) > 0;
}

}  // namespace larmor
