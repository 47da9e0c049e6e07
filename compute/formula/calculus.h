#pragma once

#include <array>
#include <map>
#include <optional>

#include "formula/graph.h"

namespace larmor {

using VectorNode = std::array<NodeId, 3>;

/// The scene's own size and time. With them, each jump is spread over a layer far thinner than either, which gives the
/// right impulse to a particle whose steps end on the layer's faces.
struct JumpScales {
    NodeId length, time;
};

/// Without scales, jumps are ignored.
using Jumps = std::optional<JumpScales>;

/// The derivative by Graph::x, y, z or time. Throws InputError where there is no rule.
NodeId differentiate(Graph& graph, NodeId expression, NodeId variable, Jumps jumps = {});

/// The change in one node, given those in its operands.
NodeId derivativeOf(Graph& graph, NodeId id, const std::array<NodeId, 3>& changes);

VectorNode gradient(Graph& graph, NodeId scalar, Jumps jumps = {});
VectorNode curl(Graph& graph, const VectorNode& vector, Jumps jumps = {});

/// The expression with some of its nodes replaced, all at once.
NodeId substitute(Graph& graph, NodeId expression, std::map<NodeId, NodeId> replacements);

/// A node, with the operators of a number.
struct Symbol {
    Graph& graph;
    NodeId id;

    Symbol(Graph& owner, NodeId node) : graph(owner), id(node) {}
    Symbol(const Symbol&) = default;
    ~Symbol() = default;

    /// Of the same graph.
    Symbol& operator=(const Symbol& other) {
        if (this != &other) id = other.id;
        return *this;
    }

    Symbol of(Op op) const { return {graph, graph.make(op, id)}; }
    Symbol of(Op op, Symbol second) const { return {graph, graph.make(op, id, second.id)}; }
    Symbol chooses(Symbol ifSo, Symbol ifNot) const { return {graph, graph.make(Op::Select, id, ifSo.id, ifNot.id)}; }
    Symbol operator-() const { return of(Op::Negate); }
    Symbol like(double value) const { return {graph, graph.constant(value)}; }
};

#define LARMOR_OPERATOR(sign, op)                       \
    inline Symbol operator sign(Symbol a, Symbol b) {   \
        return {a.graph, a.graph.make(op, a.id, b.id)}; \
    }                                                   \
    inline Symbol operator sign(double a, Symbol b) {   \
        return b.like(a) sign b;                        \
    }                                                   \
    inline Symbol operator sign(Symbol a, double b) {   \
        return a sign a.like(b);                        \
    }
LARMOR_OPERATOR(+, Op::Add)
LARMOR_OPERATOR(-, Op::Subtract)
LARMOR_OPERATOR(*, Op::Multiply)
LARMOR_OPERATOR(/, Op::Divide)
LARMOR_OPERATOR(<, Op::Less)
#undef LARMOR_OPERATOR

inline Symbol abs(Symbol a) {
    return a.of(Op::Abs);
}

inline Symbol power(Symbol base, double exponent) {
    return {base.graph, base.graph.make(Op::Power, base.id, base.like(exponent).id)};
}

}  // namespace larmor
