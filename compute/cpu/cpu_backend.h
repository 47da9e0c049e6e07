#pragma once

#include <memory>

#include "backend/backend.h"

namespace larmor {

std::unique_ptr<Backend> makeCpuBackend();

}  // namespace larmor
