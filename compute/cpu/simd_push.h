#pragma once

#include <functional>
#include <span>

#include "backend/backend.h"
#include "cpu/simd_rows.h"
#include "kernel/motion/tempo.h"

namespace larmor {

struct BlockKernel {
    explicit BlockKernel(KernelSpec from) : spec(std::move(from)) {}

    KernelSpec spec;
    BlockProgram field{spec.field};
    BlockProgram observer{spec.observer.program};
    BlockProgram outlook{spec.outlook};
    /// Null if the scene has none.
    std::shared_ptr<const BlockKernel> centres =
        spec.hasCentres() ? std::make_shared<BlockKernel>(spec.forCentres()) : nullptr;
};

template <class Real>
struct BlockJob {
    BlockJob(const BlockKernel& compiled, const PushLaunch& from, const PushArguments<Real>& numbers)
        : programs(from.centres.theirPass ? *compiled.centres : compiled), launch(from), arguments(numbers) {}

    const BlockKernel& programs;
    const KernelSpec& kernel = programs.spec;
    const PushLaunch& launch;
    PushArguments<Real> arguments;
    /// If set, this sees each particle where its kick is about to be.
    std::function<void(const Whereabouts&, const Particle<Real>&)> recorder;
    /// If set, this sees some points of each step of a centre, with their times in steps.
    std::function<void(double, const Particle<Real>&)> centreRecorder;
};

/// Pushes the job's particles on this thread, a block at a time, with the widest SIMD that the CPU has.
void pushBlocks(const BlockJob<float>& job);
void pushBlocks(const BlockJob<double>& job);

}  // namespace larmor
