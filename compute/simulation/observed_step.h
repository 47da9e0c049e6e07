#pragma once

#include "simulation/observatory.h"

namespace larmor {

/// Time tallies and `run.stop` are read once a step. Returns the longest step that resolves them along the `paths`,
/// in a run that lasts for `horizon`; infinite if any would do. Of the plan, only what an Observatory reads is needed.
double observedStep(const Model& model, const Plan& plan, std::span<const Survey::Path> paths, double startTime,
                    double horizon);

}  // namespace larmor
