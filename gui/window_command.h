#pragma once

#include "cli/commands.h"

namespace larmor {

/// Call before the application object is made.
void prepareOpenGl();

void windowCommand(const WindowOptions& given);

}  // namespace larmor
