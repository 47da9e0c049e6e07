#pragma once

#include <span>
#include <vector>

#include "formula/graph.h"

namespace larmor {

/// A node, times a factor that does not depend on position.
struct ScaledNode {
    NodeId node;
    NodeId factor = Graph::one;
};

using ScaledSum = std::vector<ScaledNode>;

/// Rewrites sums for the step loop, and returns a node for each. In them, x, y and z stand for the coordinates divided
/// by `lengthScale`.
///
/// Whatever does not depend on position is pulled out of products, powers and sums into coefficients for the host to
/// work out in float64. That shortens the loop, and leaves it only numbers near 1: a dipole's r⁵ in metres would
/// overflow float32. Small whole and half powers become multiplications and square roots.
std::vector<NodeId> factorSums(Graph& graph, std::span<const ScaledSum> sums, NodeId lengthScale);

}  // namespace larmor
