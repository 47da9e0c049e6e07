#include "formula/evaluator.h"
#include <algorithm>

namespace larmor {

Evaluator::Evaluator(const Graph& graph, std::span<const NodeId> roots, std::span<const double> parameters)
    : values_(graph.size()) {
    for (const GridLookup& lookup : graph.grids()) samples_.push_back({lookup});
    for (const NodeId id : graph.reachableFrom(roots)) {
        const Node& node = graph[id];
        if (node.op == Op::Constant) {
            values_[id] = node.value;
        } else if (node.op == Op::Parameter) {
            parameters_.emplace_back(id, std::size_t(node.value));
        } else if (!node.usesPosition && !node.usesTime) {
            steady_.push_back({id, node.op, node.operands});
        } else if (id > Graph::time) {
            varying_.push_back({id, node.op, node.operands, int(node.value), node.term});
        }
    }
    setParameters(parameters);
}

void Evaluator::setParameters(std::span<const double> parameters) {
    for (const auto& [id, index] : parameters_) values_[id] = parameters[index];
    for (const Step& step : steady_) run(step);
}

void Evaluator::evaluate(const Vec3d& position, double time, const Vec3d& u) {
    values_[Graph::x] = position.x;
    values_[Graph::y] = position.y;
    values_[Graph::z] = position.z;
    values_[Graph::ux] = u.x;
    values_[Graph::uy] = u.y;
    values_[Graph::uz] = u.z;
    values_[Graph::time] = time;
    for (const Step& step : varying_) run(step);
}

void Evaluator::run(const Step& step) {
    const auto [a, b, c] = step.operands;
    if (step.op != Op::Sample) {
        values_[step.id] = applyOp(step.op, values_[a], values_[b], values_[c]);
        return;
    }
    LastSample& last = samples_[step.grid];
    if (const Vec3d point{values_[a], values_[b], values_[c]}; point != last.point || step.term.orders != last.orders) {
        last.point = point;
        last.orders = step.term.orders;
        last.value = last.lookup.at(point, last.orders);
    }
    values_[step.id] = channelOf(last.value, step.term.channel);
}

bool Evaluator::isOffMap() const {
    return std::ranges::any_of(varying_,
                               [&](const Step& step) { return step.op == Op::Sample && std::isnan(values_[step.id]); });
}

}  // namespace larmor
