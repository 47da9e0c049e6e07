#pragma once

#include "kernel/math/portable.h"

namespace larmor {

/// Turns the time between frames into a number of steps, and gives up steps that would hold up the window.
class Playback {
public:
    /// The steps due after `elapsed` seconds. A fraction of a step is carried to the next frame.
    Count stepsDue(double elapsed, double stepsPerSecond);

    /// Whether the last stepsDue gave up some.
    bool behind() const { return behind_; }

    /// How many steps would take about `seconds`; at least one.
    Count affordable(double seconds) const;

    /// 0 until some have been taken.
    double secondsAStep() const { return std::isfinite(secondsPerStep_) ? secondsPerStep_ : 0; }

    void record(Count steps, double seconds);

private:
    double owed_ = 0;
    double secondsPerStep_ = HUGE_VAL;
    bool behind_ = false;
};

}  // namespace larmor
