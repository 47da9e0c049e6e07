#pragma once

#include <algorithm>

#include "backend/backend.h"

namespace larmor {

/// Splits work by particles into launches of a few hundredths of a second, a hundred times below a desktop's
/// watchdog, and waits for the back end about as often. The split changes no result.
class Pacer {
public:
    /// Of finding where a particle shows, in multiply-adds' worth of time.
    static constexpr double projectionCost = 1000;

    Pacer(Backend& backend, bool float64, double deviceShare = 1)
        : backend_(backend),
          budget_(sliceSeconds * deviceShare * backend.operationsPerSecond(float64)),
          granule_(Count(std::ceil(4096 * deviceShare))) {}

    /// Calls `launch(part)` for parts of `range`, and `waited(part)` after each wait. `cost` is in multiply-adds a
    /// particle.
    template <class Launch, class Waited>
    void run(ParticleRange range, double cost, const Launch& launch, const Waited& waited) {
        constexpr double launchesBetweenWaits = 2000;
        constexpr double mostParticles = 2e9;  // a kernel counts them in 32 bits
        // The parts are equal, and may be over the budget, since a small remainder would take as long as a whole part.
        const double most = std::max(std::min(budget_ / cost, mostParticles / 2), double(granule_));
        const double parts = std::max(1.0, std::floor(double(range.count) / most + 0.25));
        const Count slice = Count(std::ceil(double(range.count) / parts / double(granule_))) * granule_;
        for (Count first = range.first; first < range.end(); first += slice) {
            const ParticleRange part{first, std::min(slice, range.end() - first)};
            launch(part);
            // A handful of particles cannot fill a device, and take as long as many.
            queued_ += std::max(cost * double(std::max(part.count, granule_)), budget_ / launchesBetweenWaits);
            if (queued_ < budget_ / 2) continue;
            backend_.finish();
            queued_ = 0;
            waited(part);
        }
    }

    template <class Launch>
    void run(ParticleRange range, double cost, const Launch& launch) {
        run(range, cost, launch, [](ParticleRange /*part*/) {});
    }

private:
    static constexpr double sliceSeconds = 0.025;

    Backend& backend_;
    double budget_;
    Count granule_;  ///< the fewest particles that are worth a launch
    double queued_ = 0;
};

}  // namespace larmor
