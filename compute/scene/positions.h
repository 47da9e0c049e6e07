#pragma once

#include "kernel/births/sampling.h"
#include "scene/file_fields.h"

namespace larmor {

/// The formula that a source's particles are placed in proportion to.
struct Density {
    NodeId node = Graph::zero;
    std::string formula;
    std::vector<double> inputs;  ///< the values of the parameters in it
    double acceptance = 1;       ///< the share of the places tried that are kept
    /// Like `node`, of the point drawn from the source's shape. That may be in flux coordinates.
    VectorNode position{Graph::x, Graph::y, Graph::z};

    Vec3d positionOf(const Vec3d& drawn, const Graph& graph) const;

    /// The node's number also depends on the fields, and so says nothing.
    bool operator==(const Density& other) const { return formula == other.formula && inputs == other.inputs; }
};

/// Checks a source's shape, and works out its numbers. A density is added to `graph`.
PositionSpec resolvePosition(const Form& form, const Quantities& quantities, std::span<const PlacedFile> files,
                             Graph& graph, Density& density);

}  // namespace larmor
