#pragma once

#include <span>
#include <vector>

#include "formula/graph.h"

namespace larmor {

/// The outputs of a centre's program: a MagneticShape, and an ElectricShape if that is not all 0. `field` is the push,
/// the turning and the axial flux, as those name them. It is already factored, with time as Graph::delay; derivatives
/// that are factored afterwards take half as many operations again. Throws InputError if the field has no derivative.
std::vector<NodeId> writeCentreField(Graph& graph, std::span<const NodeId> field);

}  // namespace larmor
