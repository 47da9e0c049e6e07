#pragma once

#include <span>

#include "backend/backend.h"
#include "cpu/block_program.h"

namespace larmor {

/// Bytes in one row of a block: 256 float32 particles, or 128 in float64.
constexpr int blockRowBytes = 1024;

template <class Real>
struct BlockJob {
    const KernelSpec& kernel;
    const BlockProgram& program;
    PushArguments<Real> arguments;
    std::span<const double> fixed;
};

/// Pushes the job's particles on this thread, a block at a time, with the widest SIMD that the CPU has.
void pushBlocks(const BlockJob<float>& job);
void pushBlocks(const BlockJob<double>& job);

}  // namespace larmor
