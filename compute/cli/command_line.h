#pragma once

#include <functional>

#include "cli/commands.h"

namespace larmor {

using WindowCommand = std::function<void(const WindowOptions&)>;

/// Runs the command that the arguments name, or `window` if they name none. Reports errors, and returns the exit
/// status: 0 done, 1 the run failed, 2 the input is wrong.
int runCommandLine(int argc, const char* const* argv, const WindowCommand& window = {});

}  // namespace larmor
