#pragma once

#include <functional>

#include "backend/backend.h"
#include "cuda/scratch.h"

namespace larmor {

/// A second stream. A particle that skims a wall changes between centre and full orbit a thousand times while the
/// others take a few dozen passes. Here such particles take their passes beside those, and not after them.
class SideLane {
public:
    /// Few, since each takes the place of one of the main queue's.
    static constexpr unsigned warps = 128;
    static constexpr Count mostParticles = 4096;

    /// Launches one pass on `queue()`, for the particles of a list.
    using Pass = std::function<void(ActiveList, Scratch& tables)>;

    SideLane(const Queue& main, int device) : main_(main), queue_(device, true) {}

    const Queue& queue() const { return queue_; }

    /// Takes over the particles that have a part in `orbits`. They get one pass of centres, and then as many pairs of
    /// passes as there is time for while `rest` runs.
    void runBeside(const ParticleStore& store, const PushLaunch& orbits, const Pass& ofCentres, const Pass& ofOrbits,
                   const std::function<void()>& rest);

    /// Waits for the main queue, and meanwhile keeps this one busy.
    void finishMain();

    /// For ActiveList::skipped, in a range that starts at `first`.
    const unsigned char* marksFrom(Count first) const { return round_ ? marked_ + (first - first_) : nullptr; }

private:
    const Queue& main_;
    Queue queue_;
    Scratch list_{queue_}, marks_{queue_}, tables_{queue_};
    const unsigned char* marked_ = nullptr;
    Count first_ = 0;
    std::function<void()> round_;
};

}  // namespace larmor
