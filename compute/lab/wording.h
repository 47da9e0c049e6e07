#pragma once

#include <string>

#include "lab/report.h"

// How figures read, in tables and in sentences.
namespace larmor::lab {

std::string timeOf(const Row& row);

/// In pushes a second, or else in bytes or operations, whichever its ceiling limits. Empty if it does none.
std::string rateOf(const Row& row, const Report& report);

/// "50,000 particles × 1,000 steps".
std::string particlesBySteps(Count particles, Count steps);

/// "94%", "0.0012%".
std::string percent(double share);

/// Three digits at most: "1.36", "1,190".
std::string ratio(double value);

/// Whether two times differ by more than 3%, with quartiles that do not overlap.
bool differ(const Row& a, const Row& b);

/// "1.36 times as fast as", "2 times slower than" or "about as fast as".
std::string comparedWith(const Row& row, const Row& other);

}  // namespace larmor::lab
