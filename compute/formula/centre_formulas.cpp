#include "formula/centre_formulas.h"

#include "formula/rate_bounds.h"
#include "formula/vector_nodes.h"

namespace larmor {
namespace {

/// With each power of the distance from an axis made of one inverse root, which is then the only costly operation.
NodeId withOneRoot(Graph& graph, NodeId expression) {
    std::map<NodeId, NodeId> powers;
    for (const NodeId id : graph.reachableFrom({&expression, 1})) {
        const Op op = graph[id].op;
        const Symbol square(graph, graph[id].operands[0]);
        if ((op != Op::Sqrt && op != Op::Reciprocal) || !isSquaredRadius(graph, square.id)) continue;
        const Symbol inverse = square.of(Op::InverseSqrt);
        powers[id] = (inverse * (op == Op::Sqrt ? square : inverse)).id;
    }
    return substitute(graph, expression, powers);
}

}  // namespace

std::vector<NodeId> writeCentreField(Graph& graph, std::span<const NodeId> field) {
    const auto each = [](VectorNode vector, const auto& function) {
        for (NodeId& id : vector) id = function(id);
        return vector;
    };
    const auto times = [&](NodeId factor, const VectorNode& vector) {
        return each(vector, [&](NodeId id) { return graph.make(Op::Multiply, factor, id); });
    };
    const auto rateOf = [&](const VectorNode& vector) {
        return each(vector, [&](NodeId id) { return differentiate(graph, id, Graph::delay); });
    };
    // As Σ vᵢ∇vᵢ, which shares its terms with the curl.
    const auto halfSquareGradient = [&](const VectorNode& vector) {
        VectorNode sum{};
        for (const NodeId id : vector) addTo(graph, sum, times(id, gradient(graph, id)));
        return sum;
    };
    std::vector<NodeId> outputs;
    const auto add = [&](const std::initializer_list<VectorNode>& vectors) {
        for (const VectorNode& vector : vectors) outputs.insert(outputs.end(), vector.begin(), vector.end());
    };
    const auto cheaply = [&](NodeId id) { return withOneRoot(graph, id); };
    const VectorNode push = each({field[0], field[1], field[2]}, cheaply);
    const VectorNode turning = each({field[3], field[4], field[5]}, cheaply), change = rateOf(turning);
    add({turning, halfSquareGradient(turning), curl(graph, turning)});
    outputs.push_back(cheaply(field[6]));
    if (push == VectorNode{} && change == VectorNode{}) return outputs;

    const Vec3<Symbol> parts{{graph, turning[0]}, {graph, turning[1]}, {graph, turning[2]}};
    const VectorNode flow = times(dot(parts, parts).of(Op::Reciprocal).id, cross(graph, push, turning));
    VectorNode inertia = rateOf(flow);
    addTo(graph, inertia, halfSquareGradient(flow));
    add({push, flow, curl(graph, flow), inertia, change});
    return outputs;
}

}  // namespace larmor
