#pragma once

#include "processes/process_kind.h"

namespace larmor {

/// Of test particles on Maxwellian backgrounds at rest.
ProcessKind coulombCollisions();

}  // namespace larmor
