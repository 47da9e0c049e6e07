#pragma once

#include "processes/process_kind.h"

namespace larmor {

ProcessKind gasCollisions();

}  // namespace larmor
