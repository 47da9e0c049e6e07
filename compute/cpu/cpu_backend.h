#pragma once

#include <memory>

#include "backend/backend.h"

namespace larmor {

/// Main memory that starts on a cache line.
std::unique_ptr<Buffer> makeHostBuffer(std::size_t bytes);

std::unique_ptr<Backend> makeCpuBackend();

}  // namespace larmor
