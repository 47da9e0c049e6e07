#pragma once

#include <deque>
#include <string>
#include <tuple>
#include <vector>

#include "formula/units.h"
#include "kernel/processes/process.h"

namespace larmor {

/// Some particles in the CPU's rows, and a row for each of a process's inputs.
template <class Real>
struct ProcessBlock {
    int lanes;
    Vec3<Real*> u;
    const Real* const* inputs;
    const Real* shares;  ///< of that step, that each lane takes
    ProcessStep<Real> step;
};

/// All that the scene file and the two back ends must know of a process.
struct ProcessKind {
    /// A formula of x, y, z, t and the parameters. The keys give the struct's members, in order.
    struct Key {
        std::string name;
        Dimension dimension;
    };

    std::string type;  ///< of a [[collision]]
    std::vector<Key> keys;
    std::string structName;
    std::string header;  ///< the text that defines the struct, for NVRTC
    std::tuple<void (*)(const ProcessBlock<float>&), void (*)(const ProcessBlock<double>&)> onCpu;
};

/// Add to it before any scene is read.
std::deque<ProcessKind>& processKinds();

template <template <class> class Process, class Real>
void actOnBlock(const ProcessBlock<Real>& block) {
    for (int i = 0; i < block.lanes; ++i) {
        Vec3<Real> u{block.u.x[i], block.u.y[i], block.u.z[i]};
        named<Process<Real>>(OutputsOfLane<Real>{block.inputs, i})
            .act(u, {block.shares[i] * block.step.dt, block.step.inverseC2});
        std::tie(block.u.x[i], block.u.y[i], block.u.z[i]) = std::tie(u.x, u.y, u.z);
    }
}

template <template <class> class Process>
void declareProcess(ProcessKind kind) {
    kind.onCpu = {actOnBlock<Process, float>, actOnBlock<Process, double>};
    processKinds().push_back(std::move(kind));
}

}  // namespace larmor
