#pragma once

#include <algorithm>
#include <string>

#include "lab/report.h"

// How figures read, in tables and in sentences.
namespace larmor::lab {

std::string timeOf(const Row& row);

/// In pushes a second, or else in bytes or operations, whichever its ceiling limits. Empty if it does none.
std::string rateOf(const Row& row, const Report& report);

/// "50,000 particles × 1,000 steps". With no `item`, the number of them is left out.
std::string sizeInWords(const Row& row, const std::string& item = "");

/// "94%", "0.0012%".
std::string percent(double share);

/// Three digits at most: "1.36", "1,190".
std::string ratio(double value);

/// One time over another, and the least and the most that their intervals allow.
struct Ratio {
    Ratio(const Timing& over, const Timing& under, double factor = 1)
        : value(factor * over.median / under.median),
          low(factor * over.low / under.high),
          high(factor * over.high / under.low),
          known(std::min(over.samples, under.samples) > 1) {}

    double value, low, high;
    bool known;  ///< one sample has no interval

    /// "1.36 (1.31 to 1.42)", or "12 to 190" if the middle means little.
    std::string text(std::string (*write)(double) = ratio) const;
};

/// Whether a row beats another by more than 3%, with intervals that do not overlap.
bool isFaster(const Row& row, const Row& other);

/// Such as "1.36 (1.31 to 1.42) times as fast as", "about as fast as" or "within the noise of".
std::string comparedWith(const Row& row, const Row& other);

/// "3,907 blocks of 1×512 threads".
std::string inWords(const Launch& launch);

}  // namespace larmor::lab
