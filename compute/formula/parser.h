#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formula/graph.h"
#include "formula/units.h"
#include "support/error.h"

namespace larmor {

constexpr int formulaLengthLimit = 10'000;
constexpr int formulaNestingLimit = 100;

/// A parsed expression and what its units say about it.
struct Expression {
    NodeId node = Graph::zero;
    Dimension dimension;  ///< of the factors that carry a unit
    /// False once a bare number or a coordinate is a factor: those are in whichever SI unit makes the formula right.
    bool dimensionKnown = false;
};

/// What a formula may refer to.
struct Scope {
    std::map<std::string, Expression> parameters;  ///< these hide constants of the same name
    bool allowPosition = false;
    bool allowTime = false;
    bool normalized = false;  ///< no units but angles, and no SI constants
    double lightSpeed = 1;
};

/// Adds a formula to `graph`. Errors point at the offending character.
Expression parseFormula(std::string_view formula, const Place& place, const Scope& scope, Graph& graph);

}  // namespace larmor
