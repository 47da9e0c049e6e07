#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formula/expression.h"
#include "support/error.h"

namespace larmor {

constexpr int formulaLengthLimit = 10'000;
constexpr int formulaNestingLimit = 100;

/// What a formula may refer to.
struct Scope {
    std::map<std::string, Expression> parameters;  ///< these hide constants of the same name
    bool allowPosition = false;
    bool allowTime = false;
    bool normalized = false;  ///< no units but angles, and no SI constants
    double lightSpeed = 1;
};

/// Adds a formula to `graph`. Errors point at the offending character. The dimension that is `wanted` only chooses
/// between two readings of the text.
Expression parseFormula(std::string_view formula, const Place& place, const Scope& scope, Graph& graph,
                        const std::optional<Dimension>& wanted = {});

}  // namespace larmor
