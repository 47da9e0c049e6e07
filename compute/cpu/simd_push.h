#pragma once

#include <functional>
#include <span>

#include "backend/backend.h"
#include "cpu/simd_rows.h"

namespace larmor {

template <class Real>
struct BlockJob {
    const KernelSpec& kernel;
    const BlockProgram& program;
    PushArguments<Real> arguments;
    std::span<const double> fixed;
    std::span<const Wall<Real>> walls;
    /// If set, this stage sees each particle where it joins the launch, and after each step.
    std::function<void(Count id, int step, const Particle<Real>&)> observer;
};

/// Pushes the job's particles on this thread, a block at a time, with the widest SIMD that the CPU has.
void pushBlocks(const BlockJob<float>& job);
void pushBlocks(const BlockJob<double>& job);

}  // namespace larmor
