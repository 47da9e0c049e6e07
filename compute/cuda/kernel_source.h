#pragma once

#include <string>

#include "backend/backend.h"

namespace larmor {

/// A kernel as text. It may include any built-in header of `compute`.
struct KernelSource {
    std::string text;
    std::string name;  ///< a C++ expression, so it may have template arguments
    /// Approximate division and square roots, and no denormals. Otherwise the arithmetic is nvcc's default.
    bool fastFloat32 = false;
};

KernelSource pushKernelSource(const KernelSpec& kernel);

}  // namespace larmor
