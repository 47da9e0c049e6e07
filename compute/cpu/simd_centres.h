#pragma once

#include "cpu/simd_push.h"

namespace larmor {

/// Takes the job's guiding centres through a pass, on this thread.
void pushCentres(const BlockJob<float>& job);
void pushCentres(const BlockJob<double>& job);

}  // namespace larmor
