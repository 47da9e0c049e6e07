#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace larmor {

bool equalIgnoringCase(std::string_view a, std::string_view b);

/// `extension` starts with its dot. Letter case does not matter.
bool hasExtension(const std::string& path, std::string_view extension);

/// Without the characters of `padding` at either end.
std::string_view trimmed(std::string_view text, std::string_view padding = " ");

/// The parts between separators. An empty one at the end is left out.
std::vector<std::string> splitAt(std::string_view text, char separator);

/// Splits at the commas that stand outside brackets, and trims each part.
std::vector<std::string> splitList(std::string_view list);

/// The candidate that the fewest typing slips turn `word` into. Empty if there is none.
std::string nearestName(std::string_view word, const std::vector<std::string>& candidates);

/// A clause that names the nearest candidate; empty if even that is unlike `word`.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// "a, b or c".
std::string listAlternatives(const std::vector<std::string>& names);

/// The value of `text` if all of it is one finite number, in any locale.
std::optional<double> plainNumber(std::string_view text);

/// A whole number, which may be written 1e6, 1_000_000 or 1,000,000. Throws an InputError unless it is one, and in
/// range.
long long countOf(std::string_view text, const Place& place, long long least, long long limit);

/// To that many significant digits; 0 if it is not finite.
double roundedToDigits(double value, int digits);

/// "1,234,567".
std::string withSeparators(long long count);

/// Three digits and an SI prefix: "2.5 ns". With no unit, just the three digits.
std::string withPrefix(double value, std::string_view unit);

/// Three numbers that share one prefix: "(1.5, 0, -20) km".
std::string withPrefix(double x, double y, double z, std::string_view unit);

/// "1 particle", "2,000 particles".
std::string counted(long long count, std::string_view noun);

/// A user's text as one CSV cell, which a spreadsheet will not take for a formula.
std::string csvCell(std::string_view text);

}  // namespace larmor
