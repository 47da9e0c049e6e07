#include "engine/live_diagnostics.h"

#include <algorithm>

namespace larmor {

void LiveDiagnostics::follow() {
    diagnostics_.follow(!simulation_.scene().diagnostics.plots.empty());
    edited_ = true;
}

void LiveDiagnostics::update(bool playing, EngineStatus& status) {
    constexpr double shortestInterval = 0.1;
    constexpr double timeShare = 0.05;
    const double interval = std::max(edited_ ? 0 : shortestInterval, std::ranges::min(costs_) / timeShare);
    status.diagnosticsSeconds = 0;
    if ((!edited_ && sampledStep_ == simulation_.step()) || (playing && sinceSample_.seconds() < interval)) return;

    sinceSample_.lap();
    diagnostics_.sample();
    auto report = std::make_shared<DiagnosticsReport>(diagnostics_.readings());
    for (const std::string& kind : simulation_.scene().diagnostics.plots)
        report->tables[kind] = diagnostics_.tableOf(kind);
    status.diagnostics = std::move(report);
    costs_ = {status.diagnosticsSeconds = sinceSample_.lap(), costs_[0]};
    sampledStep_ = simulation_.step();
    edited_ = false;
}

}  // namespace larmor
