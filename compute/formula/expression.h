#pragma once

#include "formula/graph.h"
#include "formula/units.h"

namespace larmor {

/// The powers of a dimension that a formula's factors leave open.
enum Slack : unsigned {
    NoSlack = 0,
    AnyLength = 1,    ///< a coordinate is a factor: "3 mT * x" is a field with a gradient of 3 mT a metre
    AnyTime = 2,      ///< so is t
    AnyDimension = 7  ///< a bare number is a factor, and is in whichever SI unit makes the formula right
};

/// A parsed expression and what its units say about it.
struct Expression {
    NodeId node = Graph::zero;
    Dimension dimension;  ///< of the factors that carry a unit
    unsigned slack = AnyDimension;
    Dimension literal;  ///< with the coordinates' own too, and none for a bare number

    static Expression exactly(NodeId node, const Dimension& dimension) { return {node, dimension, NoSlack, dimension}; }

    /// Whether it can stand for such a quantity. A plain number can stand for any, in SI units.
    bool mayBe(const Dimension& wanted) const;

    /// Whether its units are those of such a quantity, but for the powers that coordinates leave open.
    bool hasUnitsOf(const Dimension& wanted) const;
};

/// The dimensions of a·b^exponent, with a's node.
Expression timesPowerOf(Expression a, const Expression& b, double exponent);

/// Whether two terms can be added.
bool canCombine(const Expression& a, const Expression& b);

/// The dimensions of their sum.
Expression combinationOf(const Expression& a, const Expression& b);

}  // namespace larmor
