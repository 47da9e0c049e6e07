#pragma once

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
    const EventArguments& events;
    std::span<const Wall<Real>> walls;
};

/// Calls `function` with the Mover that the job's kernel names.
template <class Real, class Function>
void withMover(const BlockJob<Real>& job, const Function& function) {
    const KernelSpec& kernel = job.kernel;
    const StepConstants<Real>& constants = job.arguments.constants;
#define LARMOR_CASE(scheme, ...) \
    if (kernel.pusher == Pusher::scheme) return function(Mover<Real, true, true, Pusher::scheme>{constants});
    LARMOR_OTHER_PUSHERS(LARMOR_CASE)
#undef LARMOR_CASE
    if (kernel.relativistic && kernel.field.electric) return function(Mover<Real, true, true>{constants});
    if (kernel.relativistic) return function(Mover<Real, true, false>{constants});
    if (kernel.field.electric) return function(Mover<Real, false, true>{constants});
    function(Mover<Real, false, false>{constants});
}

/// Pushes the job's particles on this thread, a block at a time, with the widest SIMD that the CPU has.
void pushBlocks(const BlockJob<float>& job);
void pushBlocks(const BlockJob<double>& job);

/// The same, where particles may start or meet a wall on the way.
void pushBlocksWithEvents(const BlockJob<float>& job);
void pushBlocksWithEvents(const BlockJob<double>& job);

}  // namespace larmor
