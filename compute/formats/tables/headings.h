#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace larmor {

enum class ColumnKind {
    Unknown,
    Position,
    E,
    B,
    H,
    Voltage,
    Velocity,
    Momentum,
    GammaBeta,
    Weight,
    Id,
    Source,
    Status,
    Time,
    Energy,
    Centre,
    Charge,
    Mass
};

/// What the text above a column says.
struct Heading {
    std::string text;
    int column = 1;  ///< of its first character
    ColumnKind kind = ColumnKind::Unknown;
    char direction = 0;  ///< x, y, z, r, or p for φ, in capitals for an imaginary part; 0 for a scalar
    std::string unit;
    bool doubtful = false;  ///< it ends in what may be an unknown unit or another quantity, as in Bx_err

    bool isField() const { return kind == ColumnKind::E || kind == ColumnKind::B || kind == ColumnKind::H; }
    bool isMotion() const { return kind >= ColumnKind::Velocity && kind <= ColumnKind::GammaBeta; }
};

Heading parseHeading(std::string_view text);

/// A unit may say more than a name: "W [eV]" is no weight, and CST's second "x [V.s/m^2]" is Bx.
void letUnitsDecide(std::vector<Heading>& headings);

/// Without the brackets round it, if it has any.
std::string_view withoutBrackets(std::string_view unit);

}  // namespace larmor
