#pragma once

#include <string>

#include "formula/program.h"

namespace larmor {

/// CUDA source for `struct SceneProgram`, which a kernel calls. It holds no text that a user typed.
std::string cudaSourceOf(const ProgramCode& code);

}  // namespace larmor
