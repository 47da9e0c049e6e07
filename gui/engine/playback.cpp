#include "engine/playback.h"

#include <algorithm>

namespace larmor {

Count Playback::stepsDue(double elapsed, double stepsPerSecond) {
    constexpr double pushBudget = 0.025;  // seconds a frame
    constexpr double longestGap = 0.25;   // after a pause or a stall, do not rush to catch up
    owed_ += std::min(elapsed, longestGap) * stepsPerSecond;
    const Count most = affordable(pushBudget);
    behind_ = owed_ >= double(most + 1);
    const Count steps = behind_ ? most : Count(owed_);
    owed_ = behind_ ? 0 : owed_ - double(steps);
    return steps;
}

Count Playback::affordable(double seconds) const {
    return Count(std::clamp(seconds / secondsPerStep_, 1.0, 1e9));
}

void Playback::record(Count steps, double seconds) {
    if (steps > 0) secondsPerStep_ = seconds / double(steps);
}

}  // namespace larmor
