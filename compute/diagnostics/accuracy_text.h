#pragma once

#include "diagnostics/accuracy.h"

namespace larmor {

/// A few plain sentences, of which the first says how far to believe the run, up to `time`.
std::string describe(const Accuracy& accuracy, const Scene& scene, double time);

}  // namespace larmor
