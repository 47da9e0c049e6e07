#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "kernel/math/operations.h"
#include "maps/grid.h"

namespace larmor {

using NodeId = int;

struct OpInfo {
    std::string_view name;
    int operands;
    int cost;
};

OpInfo infoOf(Op op);

/// For float and double.
template <class Real>
Real applyOp(Op op, Real a, Real b, Real c);

struct Node {
    Op op;
    std::array<NodeId, 3> operands;  ///< unused ones are 0
    double value;                    ///< a constant's value, or the index of a parameter or of a sample's grid
    bool usesPosition;               ///< or any other input of a particle's own
    bool usesTime;
    GridTerm term;  ///< of a sample
};

/// Expressions of position, time and parameters. Equal subexpressions are one node, constants are folded in float64,
/// and zero terms are dropped. A node's operands always have smaller ids.
class Graph {
public:
    static constexpr NodeId zero = 0, one = 1, x = 2, y = 3, z = 4;
    /// The members of a Passage, which no formula of the user's names.
    static constexpr NodeId ux = 5, uy = 6, uz = 7, delay = 8, span = 9;
    static constexpr NodeId time = 10;

    Graph();

    NodeId constant(double value);
    NodeId parameter(int index);
    NodeId make(Op op, NodeId a, NodeId b = zero, NodeId c = zero);

    /// `point` is in cells, and zero along an axis that the grid lacks.
    NodeId sample(const GridLookup& lookup, const std::array<NodeId, 3>& point, const GridTerm& term);

    /// The operation of node `id`, on other operands.
    NodeId remake(NodeId id, const std::array<NodeId, 3>& operands);

    const std::vector<GridLookup>& grids() const { return grids_; }
    const Node& operator[](NodeId id) const { return nodes_[id]; }
    bool isConstant(NodeId id) const { return nodes_[id].op == Op::Constant; }
    int size() const { return int(nodes_.size()); }

    /// The nodes that `roots` need, operands first.
    std::vector<NodeId> reachableFrom(std::span<const NodeId> roots) const;

private:
    NodeId intern(const Node& node);

    std::vector<Node> nodes_;
    std::map<std::tuple<Op, std::array<NodeId, 3>, std::uint64_t, GridTerm>, NodeId> known_;
    std::vector<GridLookup> grids_;
};

/// A scene's summed fields.
struct FieldGraph {
    Graph graph;
    std::array<NodeId, 6> components{};  ///< Ex, Ey, Ez, Bx, By, Bz
    std::array<NodeId, 3> gravity{};     ///< an acceleration
    std::vector<NodeId> edges;           ///< what else the steps must follow, such as where a map's field jumps
    /// Nodes that are smoother than their formulas suggest, each with its stand-in for choosing steps. That is an
    /// Op::Smooth of the node, one over the distance within which it has no feature, and the size of its gradient.
    std::map<NodeId, NodeId> smooth;

    std::vector<NodeId> roots() const {
        std::vector<NodeId> all(components.begin(), components.end());
        all.insert(all.end(), gravity.begin(), gravity.end());
        return all;
    }
};

}  // namespace larmor
