#pragma once

#include <span>

#include "formula/graph.h"
#include "kernel/centres/centre_field.h"
#include "kernel/motion/outlook.h"

namespace larmor {

/// Nodes that depend on no particle.
struct OutlookSettings {
    NodeId drift;  ///< dt, over the unit of length
    NodeId inverseC2;
    NodeId angle;  ///< the radians or e-foldings that a step may take
    NodeId roundOff;
    NodeId collisionRate;  ///< but this one does; see ProcessNodes
};

/// Writes the formulas of an Outlook. `outputs` are a ScaledField and then the profiles of any processes, already
/// factored, with time as Graph::delay in units of dt. The formulas read a particle's position and its Passage.
Outlook<NodeId> writeOutlook(Graph& graph, std::span<const NodeId> outputs, const OutlookSettings& settings);

/// The same for a guiding centre, whose own error control follows all that is smooth and wide. In place of u, its
/// Passage has three sizes of u: in the frame of the E×B drift; against a background at rest, at the gyrophase of the
/// next collision; and the r.m.s. of that. `roughMaps` says that a map may have features as small as its cells. The
/// flux is left at 0.
Glance<NodeId> writeGlance(Graph& graph, std::span<const NodeId> outputs, const OutlookSettings& settings,
                           bool roughMaps);

}  // namespace larmor
