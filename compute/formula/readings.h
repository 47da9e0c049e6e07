#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formula/expression.h"
#include "support/error.h"

// A text may have two readings: "1/2 mT" is (1/2) mT, while "z/2 mm" is z/(2 mm). The dimensions decide.
namespace larmor {

/// A place where a formula can be read in two ways.
struct Fork {
    std::string name;  ///< forks of one name go the same way
    int offset;
    std::string bothReadings;  ///< for the message, should nothing decide
    bool aboutName;            ///< between a unit and a parameter
    bool turned = false;       ///< the second reading is taken
};

/// One way through a formula's forks, which the parser follows and fills in.
struct Route {
    std::vector<Fork> forks;
    int misfit = 0;  ///< how badly sums and functions' arguments fit their literal dimensions

    /// Whether to take the second reading. A fork that is met for the first time takes the first.
    bool turnsAt(const Fork& fork);

    void noteMeeting(const Dimension& a, const Dimension& b);
};

/// Parses along each route, and adds to `graph` the reading that best fits the dimension wanted, if one is. Throws if
/// two that differ fit equally well.
Expression bestReading(const std::function<Expression(Route&, Graph&)>& parse, const std::optional<Dimension>& wanted,
                       const Place& place, Graph& graph);

}  // namespace larmor
