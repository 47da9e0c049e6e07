#pragma once

#include <string>

#include "cli/json_value.h"
#include "simulation/simulation.h"

namespace larmor {

/// The keys that a wall's entry in the summary has besides its counts. Every rank must take part.
JsonValue loadSummaryOf(Simulation& simulation, std::size_t wall);

/// The same as text, to follow the count of hits.
std::string loadText(const JsonValue& wall, bool normalized);

}  // namespace larmor
