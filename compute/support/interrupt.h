#pragma once

namespace larmor {

struct Interrupted {};

/// From now on Ctrl-C and SIGTERM only set a flag, so that a command can stop where it is safe to.
void catchInterrupts();

bool wasInterrupted();

/// Throws Interrupted if that flag is set.
void stopIfInterrupted();

}  // namespace larmor
