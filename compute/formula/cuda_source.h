#pragma once

#include <string>

#include "formula/field_program.h"

namespace larmor {

/// CUDA source for `struct SceneField`, which the push kernel calls. It holds no text that a user typed.
std::string cudaFieldSource(const FieldCode& code);

}  // namespace larmor
