#include "formula/graph.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace larmor {

OpInfo infoOf(Op op) {
    static constexpr std::array table{
#define LARMOR_ROW(name, operands, cost, value) OpInfo{#name, operands, cost},
        LARMOR_OPERATIONS(LARMOR_ROW)
#undef LARMOR_ROW
            OpInfo{"Sample", 3, 0}};
    return op <= Op::Time ? OpInfo{"", 0, 0} : table[int(op) - int(Op::Time) - 1];
}

template <class Real>
Real applyOp(Op op, Real a, Real b, Real c) {
    switch (op) {
#define LARMOR_CASE(name, ...) \
    case Op::name: return apply<Op::name>(a, b, c);
        LARMOR_OPERATIONS(LARMOR_CASE)
#undef LARMOR_CASE
        default: return a;
    }
}

template float applyOp(Op, float, float, float);
template double applyOp(Op, double, double, double);

Graph::Graph() {
    constant(0);
    constant(1);
    for (NodeId input = x; input < time; ++input) intern({Op::Input, {}, double(input), true, false});
    intern({Op::Time, {}, 0, false, true});
}

NodeId Graph::constant(double value) {
    return intern({Op::Constant, {}, value == 0 ? 0.0 : value, false, false});
}

NodeId Graph::parameter(int index) {
    return intern({Op::Parameter, {}, double(index), false, false});
}

NodeId Graph::make(Op op, NodeId a, NodeId b, NodeId c) {
    if (isConstant(a) && isConstant(b) && isConstant(c)) {
        return constant(applyOp(op, nodes_[a].value, nodes_[b].value, nodes_[c].value));
    }
    if ((op == Op::Add || op == Op::Multiply) && b < a) std::swap(a, b);
    if (op == Op::Add && a == zero) return b;
    if (op == Op::Multiply && a == one) return b;
    if ((op == Op::Multiply || op == Op::Divide) && a == zero) return zero;
    if (op == Op::Subtract && b == zero) return a;
    if ((op == Op::Divide || op == Op::Power) && b == one) return a;
    if (op == Op::Power && b == zero) return one;
    if (op == Op::Select && b == c) return b;
    if (op == Op::Select && isConstant(a)) return a == zero ? c : b;

    const std::array operands{a, b, c};
    return intern({op, operands, 0, std::ranges::any_of(operands, [&](NodeId id) { return nodes_[id].usesPosition; }),
                   std::ranges::any_of(operands, [&](NodeId id) { return nodes_[id].usesTime; })});
}

NodeId Graph::sample(const GridLookup& lookup, const std::array<NodeId, 3>& point, const GridTerm& term) {
    const auto index = std::ranges::find(grids_, lookup) - grids_.begin();
    if (index == std::ssize(grids_)) grids_.push_back(lookup);
    return intern({Op::Sample, point, double(index), true, false, term});
}

NodeId Graph::remake(NodeId id, const std::array<NodeId, 3>& operands) {
    Node node = nodes_[id];
    node.operands = operands;
    return node.op == Op::Sample ? intern(node) : make(node.op, operands[0], operands[1], operands[2]);
}

std::vector<NodeId> Graph::reachableFrom(std::span<const NodeId> roots) const {
    std::vector<bool> needed(nodes_.size());
    for (const NodeId root : roots) needed[root] = true;
    std::vector<NodeId> order;
    for (NodeId id = size() - 1; id >= 0; --id) {
        if (!needed[id]) continue;
        order.push_back(id);
        for (int i = 0; i < infoOf(nodes_[id].op).operands; ++i) needed[nodes_[id].operands[i]] = true;
    }
    std::ranges::reverse(order);
    return order;
}

NodeId Graph::intern(const Node& node) {
    const auto [entry, isNew] =
        known_.try_emplace({node.op, node.operands, std::bit_cast<std::uint64_t>(node.value), node.term}, size());
    if (isNew) nodes_.push_back(node);
    return entry->second;
}

}  // namespace larmor
