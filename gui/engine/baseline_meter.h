#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/engine_status.h"
#include "simulation/simulation.h"

namespace larmor {

/// Once a second, in the background, pushes the first particles of the live scene on the back end that is not in use:
/// the CPU against the GPU or the reverse, and with no GPU, one core against all.
class BaselineMeter {
public:
    /// Call after each push. Measuring stops when the calls do.
    void follow(Simulation& live, Count stepsInFrame);

    Baseline latest() const;

    /// The live CPU back end holds this for a frame, so that neither measurement slows the other.
    std::mutex& cpuTurn() { return cpuTurn_; }

private:
    struct Job {
        Scene scene;
        LaunchSettings launch;
        Baseline baseline;
        int liveThreads = 0;  ///< if these are to be measured too
    };

    void run(const std::stop_token& stop);

    /// Returns for how many seconds it held the turn.
    double measure(Job& job);
    double bestRate(const LaunchSettings& launch, int steps);

    mutable std::mutex mutex_;
    std::mutex cpuTurn_;
    std::condition_variable_any jobArrived_;
    std::optional<Job> job_;
    bool wantsJob_ = true;
    Baseline latest_;
    std::optional<Simulation> sample_;
    std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace larmor
