#pragma once

#include <cstdio>

#include "cli/json_value.h"
#include "run/run.h"

namespace larmor {

/// What a finished run found. Checks its accuracy too, if the options ask for that; `progress` then replaces the bar.
JsonValue summaryOf(Run& run, const RunOptions& options, const std::function<void(double)>& progress = {});

void printSummary(const JsonValue& summary, Run& run);

/// A line for each of the scene's measures.
void printReadings(Run& run, std::FILE* stream, const std::string& prefix);

}  // namespace larmor
