#pragma once

#include <span>

#include "formula/graph.h"
#include "kernel/motion/outlook.h"

namespace larmor {

/// Nodes that depend on no particle.
struct OutlookSettings {
    NodeId drift;  ///< dt, over the unit of length
    NodeId inverseC2;
    NodeId angle;  ///< the radians or e-foldings that a step may take
    NodeId roundOff;
};

/// Writes the formulas of an Outlook. `outputs` are those of a step's program, already factored, with time as
/// Graph::delay in units of dt. The formulas read a particle's position and its Passage.
Outlook<NodeId> writeOutlook(Graph& graph, std::span<const NodeId> outputs, const OutlookSettings& settings);

}  // namespace larmor
