#pragma once

#include <vector>

#include "formula/graph.h"

namespace larmor {

/// Nodes that depend on no particle.
struct CentreScales {
    NodeId chargeToMass, dt, length;
};

/// The outputs of a centre's program, before factoring: a MagneticShape, and an ElectricShape if that is not all 0.
/// `graph` has the nodes of `field`. Throws InputError if the field has no derivative.
std::vector<NodeId> writeCentreField(Graph& graph, const FieldGraph& field, const CentreScales& scales);

}  // namespace larmor
