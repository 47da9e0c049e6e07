#include "formula/centre_formulas.h"

#include <algorithm>

#include "formula/vector_nodes.h"

namespace larmor {

std::vector<NodeId> writeCentreField(Graph& graph, const FieldGraph& field, const CentreScales& scales) {
    const Symbol chargeToMass(graph, scales.chargeToMass), dt(graph, scales.dt), unit(graph, scales.length);
    const auto times = [&](Symbol factor, VectorNode vector) {
        for (NodeId& id : vector) id = (factor * Symbol(graph, id)).id;
        return vector;
    };
    const auto halfSquare = [&](const VectorNode& vector) {
        Symbol sum(graph, Graph::zero);
        for (const NodeId id : vector) sum = sum + Symbol(graph, id) * Symbol(graph, id);
        return 0.5 * sum;
    };
    // As Σ vᵢ∇vᵢ, which shares its terms with the curl.
    const auto halfSquareGradient = [&](const VectorNode& vector) {
        VectorNode sum{};
        for (const NodeId id : vector) addTo(graph, sum, times({graph, id}, gradient(graph, id)));
        return sum;
    };
    std::vector<NodeId> outputs;
    const auto add = [&](Symbol factor, const VectorNode& vector) {
        for (const NodeId id : times(factor, vector)) outputs.push_back(id);
    };
    const auto& [ex, ey, ez, bx, by, bz] = field.components;
    const VectorNode magnetic{bx, by, bz}, change = rateOf(graph, magnetic);
    const Symbol turn = chargeToMass * dt;
    add(turn, magnetic);
    add(turn * turn * unit, halfSquareGradient(magnetic));
    add(turn * unit, curl(graph, magnetic));

    VectorNode push = times(chargeToMass, {ex, ey, ez});
    addTo(graph, push, field.gravity);
    if (push == VectorNode{} && change == VectorNode{}) return outputs;
    const VectorNode flow = times(0.5 / (chargeToMass * halfSquare(magnetic)), cross(graph, push, magnetic));
    VectorNode inertia = rateOf(graph, flow);
    addTo(graph, inertia, halfSquareGradient(flow));
    add(dt * dt / unit, push);
    add(dt / unit, flow);
    add(dt, curl(graph, flow));
    add(dt * dt / unit, inertia);
    add(turn * dt, change);
    return outputs;
}

}  // namespace larmor
