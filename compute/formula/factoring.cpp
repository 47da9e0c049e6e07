#include "formula/factoring.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

namespace larmor {
namespace {

constexpr double largestExpandedPower = 32;
constexpr double largestWholeRatio = 1024;
constexpr std::size_t longestOpenSum = 64;  // bounds the cost of copying sums

/// A product of nodes, each raised to a whole or half power.
using Powers = std::map<NodeId, double>;

/// The part of a term that does not depend on position.
struct Coefficient {
    double literal = 1;
    Powers powers;
};

struct Term {
    Powers varying;
    Coefficient coefficient;
};

/// Terms keyed by their varying part, so that like terms merge and equal sums come out in the same order.
using Sum = std::map<Powers, Coefficient>;

bool isWhole(double value) {
    return value == std::round(value);
}

/// a · bⁿ
Powers combine(Powers a, const Powers& b, double n) {
    for (const auto& [node, exponent] : b) {
        a[node] += n * exponent;
        if (a[node] == 0) a.erase(node);
    }
    return a;
}

Term combine(const Term& a, const Term& b, double n) {
    const double literal = n == -1 ? a.coefficient.literal / b.coefficient.literal
                                   : a.coefficient.literal * std::pow(b.coefficient.literal, n);
    return {combine(a.varying, b.varying, n), {literal, combine(a.coefficient.powers, b.coefficient.powers, n)}};
}

Sum sumOf(const Term& term) {
    return term.coefficient.literal == 0 ? Sum{} : Sum{{term.varying, term.coefficient}};
}

class Factoring {
public:
    Factoring(Graph& graph, NodeId lengthScale) : graph_(graph), lengthScale_(lengthScale) {}

    /// Operands must have been rewritten first.
    void rewrite(NodeId id) { sums_[id] = graph_[id].usesPosition ? rewriteVarying(id) : sumOf(termOf(id)); }

    NodeId emitScaled(const ScaledSum& terms) {
        Sum sum;
        for (const auto& [node, factor] : terms) {
            const Sum scaled = distribute(sums_.at(node), termOf(factor), 1);
            if (!scaled.empty()) sum = sum.empty() ? scaled : add(sum, scaled, 1);
        }
        return emit(sum);
    }

private:
    Sum rewriteVarying(NodeId id) {
        const Node node = graph_[id];
        if (id <= Graph::z) return sumOf({{{id, 1}}, {1, {{lengthScale_, 1}}}});
        if (node.op == Op::Input) return sumOf(termOf(id));
        const auto operand = [&](int i) -> const Sum& { return sums_[node.operands[i]]; };
        switch (node.op) {
            case Op::Add: return add(operand(0), operand(1), 1);
            case Op::Subtract: return add(operand(0), operand(1), -1);
            case Op::Negate: return add({}, operand(0), -1);
            case Op::Multiply:
                return graph_[node.operands[0]].usesPosition ? multiply(operand(0), operand(1), 1)
                                                             : multiply(operand(1), operand(0), 1);
            case Op::Divide: return multiply(operand(0), operand(1), -1);
            case Op::Power: return sumOf(raise(collapse(operand(0)), emit(operand(1))));
            case Op::OffAxis: {
                // In the kernel's unit of length, in which its trace is small.
                const Term unit = termOf(lengthScale_);
                const NodeId first = emit(distribute(operand(0), unit, -1));
                const NodeId nudged = graph_.make(node.op, first, emit(distribute(operand(1), unit, -1)));
                return sumOf(combine(termOf(nudged), unit, 1));
            }
            case Op::Smooth: {
                const auto perUnit = [&](int i) { return emit(distribute(operand(i), termOf(lengthScale_), 1)); };
                return sumOf(termOf(graph_.make(node.op, emit(operand(0)), perUnit(1), perUnit(2))));
            }
            case Op::Sin:
            case Op::Cos:
            case Op::Tan: return sumOf(termOf(graph_.make(node.op, emit(wrapPhase(operand(0))))));
            default: return sumOf(termOf(graph_.remake(id, {emit(operand(0)), emit(operand(1)), emit(operand(2))})));
        }
    }

    Term termOf(NodeId id) const {
        if (graph_.isConstant(id)) return {{}, {graph_[id].value, {}}};
        return graph_[id].usesPosition ? Term{{{id, 1}}, {}} : Term{{}, {1, {{id, 1}}}};
    }

    Sum add(Sum sum, const Sum& other, double sign) {
        for (auto [varying, coefficient] : other) {
            coefficient.literal *= sign;
            const auto [entry, isNew] = sum.try_emplace(varying, coefficient);
            if (isNew) continue;
            Coefficient& merged = entry->second;
            if (merged.powers == coefficient.powers) {
                merged.literal += coefficient.literal;
            } else {
                const NodeId first = emit(merged);
                merged = termOf(graph_.make(Op::Add, first, emit(coefficient))).coefficient;
            }
            if (merged.literal == 0) sum.erase(entry);
        }
        return sum.size() > longestOpenSum ? sumOf(collapse(sum)) : sum;
    }

    /// a · bⁿ. A sum such as t − z/c stays open under a plain factor, so that wrapPhase still finds its time term.
    Sum multiply(const Sum& a, const Sum& b, double n) {
        const Term factor = collapse(b);
        if (factor.varying.empty() && hasTimeTerm(a)) return distribute(a, factor, n);
        return sumOf(combine(collapse(a), factor, n));
    }

    static Sum distribute(const Sum& sum, const Term& factor, double n) {
        Sum result;
        for (const auto& [varying, coefficient] : sum) result.merge(sumOf(combine({varying, coefficient}, factor, n)));
        return result;
    }

    bool hasTimeTerm(const Sum& sum) const {
        const auto term = sum.find({});
        return term != sum.end() && std::ranges::any_of(term->second.powers, [&](const auto& power) {
                   return graph_[power.first].usesTime;
               });
    }

    /// Takes whole turns out of ωt on the host, before float32 would round the phase away.
    Sum wrapPhase(Sum phase) {
        if (hasTimeTerm(phase)) phase[{}] = termOf(graph_.make(Op::WrapAngle, emit(phase[{}]))).coefficient;
        return phase;
    }

    /// Writes a sum as one term: a coefficient times a sum whose own coefficients are near 1.
    Term collapse(const Sum& sum) {
        if (sum.empty()) return {{}, {0, {}}};
        if (sum.size() == 1) return {sum.begin()->first, sum.begin()->second};

        Term common{{}, sum.begin()->second};
        for (const auto& [varying, coefficient] : sum) {
            common.coefficient.literal = std::min(std::abs(common.coefficient.literal), std::abs(coefficient.literal));
            std::erase_if(common.coefficient.powers, [&, &powers = coefficient.powers](const auto& power) {
                return !powers.contains(power.first) || powers.at(power.first) != power.second;
            });
        }
        Sum rest = distribute(sum, common, -1);
        const bool wholeNumbersLeft = std::ranges::all_of(rest, [](const auto& term) {
            return term.second.powers.empty() && isWhole(term.second.literal) &&
                   std::abs(term.second.literal) <= largestWholeRatio;
        });
        if (!wholeNumbersLeft) {
            // Divide by a power of two instead, which rounds nothing: x − x₀ must stay exactly 0 at x₀.
            common.coefficient.literal = 1;
            rest = distribute(sum, common, -1);
            NodeId largest = Graph::zero;
            for (const auto& term : rest)
                largest = graph_.make(Op::Max, largest, graph_.make(Op::Abs, emit(term.second)));
            const Term scale = termOf(graph_.make(Op::Binade, largest));
            rest = distribute(rest, scale, -1);
            common = combine(common, scale, 1);
        }
        return combine(common, termOf(emit(rest)), 1);
    }

    Term raise(const Term& base, NodeId exponent) {
        const bool literal = graph_.isConstant(exponent);
        const double n = graph_[exponent].value;
        const auto staysSmall = [&](const auto& power) { return std::abs(power.second * n) <= largestExpandedPower; };
        const bool small = literal && std::abs(n) <= largestExpandedPower;
        if (small && isWhole(n) && std::ranges::all_of(base.varying, staysSmall)) return combine(Term{}, base, n);
        if (graph_[exponent].usesPosition || base.coefficient.literal == 0) {
            return termOf(graph_.make(Op::Power, emit(sumOf(base)), exponent));
        }
        // Only factors that cannot be negative may leave a fractional power: √(x²) is not x.
        Term outside{{}, {std::abs(base.coefficient.literal), base.coefficient.powers}};
        std::erase_if(outside.coefficient.powers,
                      [&](const auto& power) { return !neverNegative(power.first, power.second); });
        const NodeId inside = emit(sumOf(combine(base, outside, -1)));
        const Term coefficient = termOf(graph_.make(Op::Power, emit(outside.coefficient), exponent));
        if (small && isWhole(2 * n) && graph_[inside].usesPosition) return {{{inside, n}}, coefficient.coefficient};
        return combine(coefficient, termOf(graph_.make(Op::Power, inside, exponent)), 1);
    }

    bool neverNegative(NodeId id, double exponent) const {
        const Node& node = graph_[id];
        if (node.op == Op::Power && graph_.isConstant(node.operands[1])) exponent *= graph_[node.operands[1]].value;
        return id == lengthScale_ || node.op == Op::Binade || isWhole(exponent / 2);
    }

    NodeId emit(const Sum& sum) {
        NodeId total = Graph::zero;
        for (auto [varying, coefficient] : sum) {
            const bool subtract = total != Graph::zero && coefficient.literal == -1 && coefficient.powers.empty();
            if (subtract) coefficient.literal = 1;
            // The latest nodes first: they are the costly factors that components tend to share.
            NodeId product = emit(coefficient);
            for (const auto& [node, exponent] : std::views::reverse(varying)) {
                product = graph_.make(Op::Multiply, product, emitPower(node, exponent));
            }
            total = graph_.make(subtract ? Op::Subtract : Op::Add, total, product);
        }
        return total;
    }

    NodeId emit(const Coefficient& coefficient) {
        NodeId product = graph_.constant(coefficient.literal);
        for (const auto& [node, exponent] : coefficient.powers) {
            const NodeId factor = graph_.make(Op::Power, node, graph_.constant(std::abs(exponent)));
            product = graph_.make(exponent > 0 ? Op::Multiply : Op::Divide, product, factor);
        }
        return product;
    }

    NodeId emitPower(NodeId base, double n) {
        if (n < 0) {
            return isWhole(n) ? emitPower(graph_.make(Op::Reciprocal, base), -n)
                              : emitPower(graph_.make(Op::InverseSqrt, base), -2 * n);
        }
        if (n == 0) return Graph::one;
        if (n == 1) return base;
        if (!isWhole(n)) {
            const NodeId root = graph_.make(Op::Sqrt, base);
            return graph_.make(Op::Multiply, root, emitPower(base, n - 0.5));
        }
        const NodeId half = emitPower(base, std::floor(n / 2));
        const NodeId square = graph_.make(Op::Multiply, half, half);
        return isWhole(n / 2) ? square : graph_.make(Op::Multiply, square, base);
    }

    Graph& graph_;
    NodeId lengthScale_;
    std::unordered_map<NodeId, Sum> sums_;
};

}  // namespace

std::vector<NodeId> factorSums(Graph& graph, std::span<const ScaledSum> sums, NodeId lengthScale) {
    std::vector<NodeId> roots;
    for (const ScaledSum& sum : sums) {
        for (const ScaledNode& term : sum) roots.push_back(term.node);
    }
    Factoring factoring(graph, lengthScale);
    for (const NodeId id : graph.reachableFrom(roots)) factoring.rewrite(id);
    std::vector<NodeId> results;
    for (const ScaledSum& sum : sums) results.push_back(factoring.emitScaled(sum));
    return results;
}

}  // namespace larmor
