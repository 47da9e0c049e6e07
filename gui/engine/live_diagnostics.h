#pragma once

#include "diagnostics/diagnostics.h"
#include "engine/engine_status.h"
#include "support/stopwatch.h"

namespace larmor {

/// Samples the diagnostics of a running scene ten times a second, or as often as fits in a twentieth of the time.
class LiveDiagnostics {
public:
    explicit LiveDiagnostics(Simulation& simulation) : simulation_(simulation), diagnostics_(simulation) {}

    /// Call after each request.
    void follow();

    /// Call once a frame. Brings the status's readings and tables up to date if they are due.
    void update(bool playing, EngineStatus& status);

    Diagnostics& all() { return diagnostics_; }

private:
    Simulation& simulation_;
    Diagnostics diagnostics_;
    Stopwatch sinceSample_;
    std::array<double, 2> costs_{};  ///< in seconds; of the last two, one may have compiled a kernel
    bool edited_ = true;
    Count sampledStep_ = -1;
};

}  // namespace larmor
