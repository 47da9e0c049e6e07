#include "formula/calculus.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "support/error.h"

namespace larmor {
namespace {

constexpr int nodeLimit = 200'000;  // nested derivatives grow fast

/// With p = 1 the integral is B + s·D, which are Legendre's (E − kc²K)/m and (K − E)/m at m = 1 − kc².
Symbol ellipticDerivative(Symbol kc, Symbol s, Symbol dkc, Symbol ds) {
    const Symbol b{kc.graph, kc.graph.make(Op::Elliptic, kc.id, Graph::one, Graph::zero)};
    const Symbol d = Symbol{kc.graph, kc.graph.make(Op::Elliptic, kc.id, Graph::one, Graph::one)} - b;
    return (kc * (b - d) + s * (kc * d - b / kc)) / (1 - kc * kc) * dkc + d * ds;
}

/// Of cel(kc, p, s), by kc or by p. The closed forms are 0/0 on a loop's axis and a solenoid's end planes. It is smooth
/// in the logarithms of both, so differences there are right to 1e-8.
Symbol ellipticSlope(Graph& graph, std::array<NodeId, 3> operands, int which) {
    constexpr double step = 0.03;
    const Symbol own(graph, operands[which]);
    const auto at = [&](int steps) {
        operands[which] = (std::exp(steps * step) * own).id;
        return Symbol(graph, graph.make(Op::Elliptic, operands[0], operands[1], operands[2]));
    };
    const auto across = [&](int steps) {
        const Symbol above = at(steps);
        return above - at(-steps);
    };
    const Symbol near = 8 * across(1);
    return (near - across(2)) / (12 * step * own);
}

/// From the orders on either side.
Symbol besselSlope(Op op, Symbol a, double order) {
    const Symbol above = (op == Op::BesselI ? 1 : -1) * a.of(op, a.like(order + 1));
    return order == 0 ? above : 0.5 * ((op == Op::BesselK ? -1 : 1) * a.of(op, a.like(order - 1)) + above);
}

/// f′(a), given f(a).
Symbol slopeOf(Op op, Symbol a, Symbol f) {
    switch (op) {
        case Op::Negate: return a.like(-1);
        case Op::Reciprocal: return -(f * f);
        case Op::Sqrt: return 0.5 / f;
        case Op::InverseSqrt: return (-0.5 * f) * (f * f);
        case Op::Exp: return f;
        case Op::Log: return 1 / a;
        case Op::Log10: return std::numbers::log10e / a;
        case Op::Sin: return a.of(Op::Cos);
        case Op::Cos: return -a.of(Op::Sin);
        case Op::Tan: return 1 + f * f;
        case Op::Asin: return power(1 - a * a, -0.5);
        case Op::Acos: return -power(1 - a * a, -0.5);
        case Op::Atan: return 1 / (1 + a * a);
        case Op::Sinh: return a.of(Op::Cosh);
        case Op::Cosh: return a.of(Op::Sinh);
        case Op::Tanh: return 1 - f * f;
        case Op::Asinh: return power(a * a + 1, -0.5);
        case Op::Acosh: return power(a * a - 1, -0.5);
        case Op::Atanh: return 1 / (1 - a * a);
        case Op::Erf: return 2 * std::numbers::inv_sqrtpi * (-(a * a)).of(Op::Exp);
        case Op::Abs: return a.of(Op::Sign);
        case Op::OffAxis:
        case Op::WrapAngle: return a.like(1);
        default: return a.like(0);
    }
}

NodeId sampleDerivative(Graph& graph, const Node& sample, const std::array<NodeId, 3>& changes) {
    if (std::reduce(sample.term.orders.begin(), sample.term.orders.end()) == highestOrder)
        throw InputError("a map has only first and second derivatives");
    const GridLookup lookup = graph.grids()[std::size_t(sample.value)];
    NodeId sum = Graph::zero;
    for (int axis = 0; axis < lookup.grid->rank; ++axis) {
        GridTerm term = sample.term;
        ++term.orders[axis];
        const NodeId slope = graph.sample(lookup, sample.operands, term);
        sum = graph.make(Op::Add, sum, graph.make(Op::Multiply, slope, changes[axis]));
    }
    return sum;
}

/// The slope of a step from 0 to 1 where `high` passes `low`. The layer lies above that point, or else `below` it.
Symbol slopeOfStep(Symbol low, Symbol high, bool below, const JumpScales& scales) {
    Graph& graph = low.graph;
    const Symbol gap = high - low;
    const auto isFixed = [&](NodeId id) { return !graph[id].usesPosition && !graph[id].usesTime; };
    Symbol fixed = gap.like(0), squares = gap.like(0);
    for (const NodeId side : {low.id, high.id}) {
        if (isFixed(side)) fixed = fixed + abs(Symbol(graph, side));
    }
    // Against 0, the size of the coordinates must serve, and the scene's own near the origin.
    for (const NodeId variable : {Graph::x, Graph::y, Graph::z, Graph::time}) {
        const Symbol at(graph, variable), slope(graph, differentiate(graph, gap.id, variable));
        const Symbol scale(graph, variable == Graph::time ? scales.time : scales.length);
        squares = squares + slope * slope * (at * at + scale * scale);
    }
    const Symbol width = 1e-8 * fixed.chooses(fixed, 0.1 * power(squares, 0.5));
    const Symbol depth = below ? -gap : gap;
    return (0 < depth).chooses((depth < width).chooses(1 / width, gap.like(0)), gap.like(0));
}

/// Whether a node is always 0 or 1.
bool isTruth(const Graph& graph, NodeId id) {
    const auto [a, b, c] = graph[id].operands;
    const Op op = graph[id].op;
    return id == Graph::zero || id == Graph::one || op == Op::Less || op == Op::LessEqual ||
           (op == Op::Select && isTruth(graph, b) && isTruth(graph, c)) ||
           (op == Op::Multiply && isTruth(graph, a) && isTruth(graph, b));
}

/// What a node's own jumps add to its derivative.
Symbol jumpOf(Graph& graph, NodeId id, const std::array<NodeId, 3>& changes, const JumpScales& scales) {
    const Node node = graph[id];
    const Symbol a(graph, node.operands[0]), b(graph, node.operands[1]), c(graph, node.operands[2]);
    const Symbol da(graph, changes[0]), db(graph, changes[1]), none = a.like(0);
    switch (node.op) {
        case Op::Less:
        case Op::LessEqual: return slopeOfStep(a, b, node.op == Op::LessEqual, scales) * (db - da);
        case Op::Sign: return (slopeOfStep(none, a, true, scales) + slopeOfStep(none, a, false, scales)) * da;
        case Op::Floor: return (Symbol(graph, id) + (1 - 1e-8) < a).chooses(1e8 * da, none);
        case Op::Select: return isTruth(graph, a.id) ? da.chooses((b - c) * da, none) : none;
        default: return none;
    }
}

}  // namespace

NodeId derivativeOf(Graph& graph, NodeId id, const std::array<NodeId, 3>& changes) {
    const Node node = graph[id];
    const Symbol f{graph, id};
    const Symbol a{graph, node.operands[0]}, b{graph, node.operands[1]}, c{graph, node.operands[2]};
    const Symbol da{graph, changes[0]}, db{graph, changes[1]}, dc{graph, changes[2]};
    switch (node.op) {
        case Op::Add: return (da + db).id;
        case Op::Subtract: return (da - db).id;
        case Op::Multiply: return (da * b + a * db).id;
        case Op::MultiplyAdd: return (da * b + a * db + dc).id;
        case Op::Divide: return (da / b - f * db / b).id;
        case Op::Power: {
            const Symbol byBase = b * Symbol{graph, graph.make(Op::Power, a.id, (b - 1).id)} * da;
            return db.id == Graph::zero ? byBase.id : (byBase + f * a.of(Op::Log) * db).id;
        }
        case Op::Atan2: return ((b * da - a * db) * (1 / (a * a + b * b))).id;
        case Op::Min: return graph.make(Op::Select, graph.make(Op::Less, a.id, b.id), da.id, db.id);
        case Op::Max: return graph.make(Op::Select, graph.make(Op::Less, b.id, a.id), da.id, db.id);
        case Op::Select: return graph.make(Op::Select, a.id, db.id, dc.id);
        case Op::Sample: return sampleDerivative(graph, node, changes);
        case Op::BesselJ:
        case Op::BesselY:
        case Op::BesselI:
        case Op::BesselK: return (besselSlope(node.op, a, graph[b.id].value) * da).id;
        case Op::Elliptic: {
            if (b.id == Graph::one) return ellipticDerivative(a, c, da, dc).id;
            const Symbol byS = Symbol(graph, graph.make(Op::Elliptic, a.id, b.id, Graph::one));
            Symbol sum = (byS - Symbol(graph, graph.make(Op::Elliptic, a.id, b.id, Graph::zero))) * dc;
            for (const int which : {0, 1})
                sum = sum + ellipticSlope(graph, node.operands, which) * Symbol(graph, changes[which]);
            return sum.id;
        }
        default: return (slopeOf(node.op, a, f) * da).id;
    }
}

NodeId differentiate(Graph& graph, NodeId expression, NodeId variable, Jumps jumps) {
    std::map<NodeId, NodeId> changes{{variable, Graph::one}};
    for (const NodeId id : graph.reachableFrom({&expression, 1})) {
        if (infoOf(graph[id].op).operands == 0) continue;
        const auto [a, b, c] = graph[id].operands;
        const std::array operands{changes[a], changes[b], changes[c]};
        if (operands == std::array<NodeId, 3>{}) continue;
        if (graph[id].op == Op::Log && graph[a].op == Op::Cosh) {
            // As sinh/cosh, this would overflow 90 widths from a current sheet in float32.
            const NodeId inner = graph[a].operands[0];
            changes[id] = graph.make(Op::Multiply, graph.make(Op::Tanh, inner), changes[inner]);
        } else {
            changes[id] = derivativeOf(graph, id, operands);
            if (jumps) changes[id] = graph.make(Op::Add, changes[id], jumpOf(graph, id, operands, *jumps).id);
        }
        if (graph.size() > nodeLimit) throw InputError("this derivative is past the limit of 200,000 operations");
    }
    return changes[expression];
}

VectorNode gradient(Graph& graph, NodeId scalar, Jumps jumps) {
    return {differentiate(graph, scalar, Graph::x, jumps), differentiate(graph, scalar, Graph::y, jumps),
            differentiate(graph, scalar, Graph::z, jumps)};
}

VectorNode curl(Graph& graph, const VectorNode& vector, Jumps jumps) {
    VectorNode result{};
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        const NodeId first = differentiate(graph, vector[k], Graph::x + j, jumps);
        result[i] = graph.make(Op::Subtract, first, differentiate(graph, vector[j], Graph::x + k, jumps));
    }
    return result;
}

NodeId substitute(Graph& graph, NodeId expression, std::map<NodeId, NodeId> replacements) {
    replacements.try_emplace(Graph::zero, Graph::zero);
    for (const NodeId id : graph.reachableFrom({&expression, 1})) {
        if (replacements.contains(id)) continue;
        const Node node = graph[id];
        const auto [a, b, c] = node.operands;
        replacements[id] =
            infoOf(node.op).operands == 0 ? id : graph.remake(id, {replacements[a], replacements[b], replacements[c]});
    }
    return replacements[expression];
}

}  // namespace larmor
