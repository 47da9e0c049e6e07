#pragma once

#include <string>

#include "formula/program.h"

namespace larmor {

/// CUDA source for the struct that a kernel calls. It holds no text that a user typed.
std::string cudaSourceOf(const ProgramCode& code, std::string_view structName);

/// The map of a program that does little but look that one up; otherwise null.
const Grid* soleMapOf(const ProgramCode& code);

/// Whether it takes that one of its grids as PairNodes.
bool readsOnlyPairs(const ProgramCode& code, int grid);

}  // namespace larmor
