#pragma once

#include "formula/calculus.h"

// Vectors of formulas.
namespace larmor {

inline void addTo(Graph& graph, std::span<NodeId, 3> sum, const VectorNode& term) {
    for (int i = 0; i < 3; ++i) sum[i] = graph.make(Op::Add, sum[i], term[i]);
}

inline VectorNode cross(Graph& graph, const VectorNode& a, const VectorNode& b) {
    VectorNode result{};
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const NodeId first = graph.make(Op::Multiply, a[j], b[k]);
        result[i] = graph.make(Op::Subtract, first, graph.make(Op::Multiply, a[k], b[j]));
    }
    return result;
}

/// The derivative by time.
inline VectorNode rateOf(Graph& graph, VectorNode vector, Jumps jumps = {}) {
    for (NodeId& id : vector) id = graph[id].usesTime ? differentiate(graph, id, Graph::time, jumps) : Graph::zero;
    return vector;
}

}  // namespace larmor
