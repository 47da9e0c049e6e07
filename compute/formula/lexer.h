#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace larmor {

struct Token {
    enum class Kind { Number, Name, Symbol, End };

    Kind kind;
    std::string text;  ///< symbols in their plain spelling: "^" for "**", "-" for "−"
    double number;
    int offset;  ///< in characters from the start of the formula
    bool afterSpace;
};

/// Splits a formula into tokens, the last of them End.
std::vector<Token> tokenize(std::string_view formula, const Place& place);

/// An error `offset` characters into the formula that starts at `place`.
InputError formulaError(Place place, int offset, const std::string& cause);

}  // namespace larmor
