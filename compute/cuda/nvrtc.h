#pragma once

#include <string>
#include <vector>

#include "backend/backend.h"

namespace larmor {

/// Throws, with the reason, if the NVRTC library cannot be opened.
void requireNvrtc();

/// Machine code of the push kernel for an architecture such as 90. This needs no GPU.
std::vector<char> compilePushKernel(const KernelSpec& kernel, int architecture);

}  // namespace larmor
