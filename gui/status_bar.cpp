#include "status_bar.h"

#include <fmt/format.h>

#include "plots/plot_axis.h"
#include "simulation/field_sampler.h"
#include "support/text.h"
#include "widgets/controls.h"

namespace larmor {

StatusBar::StatusBar(const std::function<void()>& showTiming)
    : rate_(smallButton("status.rate", "", "Show the CPU against the GPU, and the launch settings", showTiming)) {
    setSizeGripEnabled(false);
    backend_->setObjectName("status.backend");
    addWidget(backend_, 1);
    field_->setObjectName("status.field");
    addWidget(field_, 1);
    field_->hide();
    // Wide enough that changing digits do not lay the window out again.
    rate_->setMinimumWidth(130);
    frames_->setMinimumWidth(140);
    for (QWidget* label : std::initializer_list<QWidget*>{particles_, rate_, frames_}) addPermanentWidget(label);
}

void StatusBar::present(const EngineStatus& status, double framesPerSecond, double pushesPerSecond, bool playing) {
    std::string backend = fmt::format("{}: {}  ·  {}  ·  ", status.cuda ? "CUDA" : "CPU", status.device,
                                      status.float64 ? "float64" : "float32");
    backend += status.interop
                   ? "interop: drawn from device memory"
                   : "copying to OpenGL: " + (status.whyNotCuda.empty() ? status.whyCopying : status.whyNotCuda);
    backend_->setText(QString::fromStdString(backend));
    backend_->setToolTip(backend_->text());
    particles_->setText(QString::fromStdString(
        fmt::format("{} as {}{}{}", counted(status.particles, "particle"), drawModeNames[std::size_t(status.draw)],
                    status.lost > 0 ? ", " + withSeparators(status.lost) + " lost" : "",
                    status.stopped > 0 ? ", " + withSeparators(status.stopped) + " stopped" : "")));
    rate_->setText((pushesPerSecond > 0 && status.particles > 0 ? prefixed(pushesPerSecond) : "–") + " pushes/s");
    frames_->setText(!playing ? "paused"
                              : QString("%1 frames/s%2")
                                    .arg(framesPerSecond, 0, 'f', framesPerSecond < 10 ? 1 : 0)
                                    .arg(status.behind ? ", behind" : ""));
}

void StatusBar::presentField(const Model& model, const std::optional<Vec3d>& point, double time) {
    if (!currentMessage().isEmpty()) return;
    backend_->setVisible(!point);
    field_->setVisible(point.has_value());
    if (!point) return;
    const auto text = [&](const Vec3d& v, const char* unit) {
        return std::isfinite(length(v)) ? withPrefix(v.x, v.y, v.z, model.normalized ? "" : unit) : "undefined";
    };
    const FieldValue field = FieldSampler(model).at(*point, time);
    field_->setText(QString::fromStdString(fmt::format("At {}:   B = {}   E = {}", text(*point, "m"),
                                                       text(field.magnetic, "T"), text(field.electric, "V/m"))));
}

}  // namespace larmor
