#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The text of a table, below the level of meaning.
namespace larmor {

/// As a separator, any run of spaces and tabs.
constexpr char blanks = ' ';

/// Without the spaces and tabs at either end.
std::string_view stripped(std::string_view text);

std::string lowered(std::string_view text);

/// A short, printable piece of the user's text, in quotes.
std::string excerpt(std::string_view text);

/// "a, b and c", cut short if there are many.
std::string listed(const std::vector<std::string>& names);

/// What follows the mark, if the line is a comment.
std::optional<std::string_view> commentIn(std::string_view line);

/// Whether the line is a comment, a rule or an empty row.
bool isFiller(std::string_view line);

/// The cells point into `line`, and are without their padding and quotes.
void splitRow(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// Keeps a heading whole with its unit, as in "px [kg m/s]", and drops empty ones from the end.
std::vector<std::string_view> splitHeadings(std::string_view line, char separator);

/// The value of a cell that is one number with a decimal point or none.
std::optional<double> pointNumber(std::string_view cell);

/// The two parts of a cell such as 1.5-2e-3i, which may be no numbers. Nothing if it does not end in a digit and i or
/// j.
std::optional<std::array<std::string_view, 2>> complexParts(std::string_view cell);

/// The value of a cell that is one number with a decimal comma.
std::optional<double> commaNumber(std::string_view cell);

}  // namespace larmor
