#pragma once

#include "lab/study.h"

namespace larmor::lab {

/// Measures the most that this machine can do. `poll` is called between samples, and may throw.
std::vector<Ceiling> measureCeilings(const Workbench& bench, const Machine& machine, const std::function<void()>& poll);

/// Each ceiling that applies to a row sets a least time. Names the one with the longest, and the share of it reached.
void placeUnderCeiling(Row& row, Runs runs, const Report& report);

}  // namespace larmor::lab
