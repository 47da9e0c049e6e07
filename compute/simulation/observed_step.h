#pragma once

#include "simulation/observatory.h"

namespace larmor {

/// Particles that keep pace need steps this much shorter in a bin, since their errors do not average out.
constexpr double beamRefinement = 7;

/// Time tallies and `run.stop` are read once a step. Finds what resolves them along the `paths`, in a run that lasts
/// for `horizon`. Sets the plan's `gradedAxes`, and its `observedSteps` as times, from what an Observatory reads of it.
void planObservedSteps(const Model& model, std::span<const Survey::Path> paths, double startTime, double horizon,
                       Plan& plan);

}  // namespace larmor
