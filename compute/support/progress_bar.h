#pragma once

#include "support/stopwatch.h"

namespace larmor {

/// A bar with the time left, on standard error if that is a terminal. It leaves nothing behind.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double shareDone);

private:
    bool onTerminal_;
    bool drawn_ = false;
    Stopwatch sinceStart_;
    Stopwatch sinceDrawn_;
};

}  // namespace larmor
