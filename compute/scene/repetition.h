#pragma once

#include "formula/calculus.h"
#include "scene/quantities.h"

namespace larmor {

/// Sums the copies of a field that stand in a row. It takes only those near a point, and the rest add up to less than
/// the tolerance. So its cost does not grow with their number.
class Repetition {
public:
    struct Row {
        Count count;
        Vec3d step;
        std::vector<Vec3d> places;  ///< where the first copy is, and where particles start
        double tolerance;
    };

    /// `fields` are vectors of the first copy. It may add parameters.
    Repetition(Graph& graph, std::vector<double>& parameters, const Row& row, std::span<const VectorNode> fields);

    /// Of any formula of the first copy that vanishes where its fields do.
    NodeId sumOf(NodeId first) const;

private:
    struct Copy {
        std::map<NodeId, NodeId> coordinates;
        NodeId exists;
    };

    Graph& graph_;
    std::vector<Copy> copies_;
};

/// Checks a field's `repeat`. It is 1 if there is none.
Count copiesOf(const Field& field, const Quantities& quantities);

/// `center` is that of the first copy.
Repetition::Row rowOf(const Field& field, const Vec3d& center, const Scene& scene, const Quantities& quantities);

}  // namespace larmor
