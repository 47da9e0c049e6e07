#include "panels/timing_panel.h"

#include <fmt/format.h>

#include "lab/wording.h"
#include "simulation/launch_settings.h"
#include "support/text.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

constexpr double historySeconds = 30;
constexpr int liveGraph = 0;
constexpr int baselineGraph = 1;

std::string nameOf(bool cuda, int threads) {
    return cuda ? "GPU" : "CPU, " + counted(threads, "core");
}

/// Of the last few seconds: single points jump whenever another program takes a core.
lab::Timing recentRate(const QList<QPointF>& rates) {
    constexpr qsizetype points = 19;
    std::vector<double> recent;
    for (const QPointF& point : rates.last(std::min(points, rates.size()))) {
        if (std::isfinite(point.y())) recent.push_back(point.y());
    }
    return recent.empty() ? lab::Timing{} : lab::summarize(recent);
}

QString swatch(const QColor& color, const QString& text) {
    return QString("<span style='color:%1'>●</span> %2").arg(color.name(), text.toHtmlEscaped());
}

}  // namespace

TimingPanel::TimingPanel() : method_(note()) {
    plot_->setObjectName("timing.plot");
    plot_->setMinimumHeight(140);
    speedUp_->setObjectName("timing.speedup");
    speedUp_->setProperty("role", "heading");
    speedUp_->setWordWrap(true);
    method_->setObjectName("timing.method");
    split_->setTextVisible(false);
    split_->setRange(0, 1000);
    split_->setFixedHeight(8);
    split_->setToolTip("A frame's time, split into pushing and drawing");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 8);
    column->setSpacing(5);
    column->addWidget(speedUp_);
    column->addLayout(row({liveLegend_, baselineLegend_}, 0));
    column->addWidget(plot_, 1);
    column->addWidget(method_);
    column->addLayout(row({pushTime_, split_, drawTime_}, 1));
    for (QLabel* legend : {liveLegend_, baselineLegend_})
        legend->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    qobject_cast<QHBoxLayout*>(column->itemAt(1)->layout())->setStretch(1, 1);
}

double TimingPanel::rate() const {
    return recentRate(rates_[liveGraph]).median;
}

void TimingPanel::record(const EngineStatus& status) {
    if (status.cuda != latest_.cuda || status.baseline.impossible != latest_.baseline.impossible) {
        for (QLabel* label : {baselineLegend_, speedUp_, method_}) label->clear();
        totals_ = {};
        rates_ = {};
    }
    latest_ = status;
    ++totals_.frames;
    totals_.pushes += status.pushes;
    totals_.pushSeconds += status.pushSeconds;
    totals_.drawSeconds += status.drawSeconds;
}

void TimingPanel::refresh() {
    const Totals totals = std::exchange(totals_, {});
    if (totals.pushes == 0) return;
    // Just after a change of back end, the last baseline is of the back end that is now live.
    if (latest_.baseline.cuda && latest_.cuda) latest_.baseline = {};
    const Baseline& baseline = latest_.baseline;
    rates_[liveGraph].emplace_back(
        clock_.seconds(), baseline.onLiveThreads > 0 ? baseline.onLiveThreads : totals.pushes / totals.pushSeconds);
    rates_[baselineGraph].emplace_back(clock_.seconds(), baseline.pushesPerSecond > 0 ? baseline.pushesPerSecond : NAN);
    plot();
    describe();
    split_->setValue(int(split_->maximum() * totals.pushSeconds / (totals.pushSeconds + totals.drawSeconds)));
    pushTime_->setText(QString("push %1 ms").arg(1e3 * totals.pushSeconds / totals.frames, 0, 'f', 1));
    drawTime_->setText(QString("draw %1 ms").arg(1e3 * totals.drawSeconds / totals.frames, 0, 'f', 1));
}

void TimingPanel::plot() {
    const double now = clock_.seconds();
    double least = HUGE_VAL, most = 0;
    for (QList<QPointF>& rates : rates_) {
        rates.removeIf([&](const QPointF& point) { return point.x() < now - historySeconds; });
        for (const QPointF& point : rates)
            std::tie(least, most) = std::pair(std::fmin(least, point.y()), std::fmax(most, point.y()));
    }
    plot_->present(
        {.colors = PlotColors::screen(),
         .x = {.label = "seconds since the start", .range = {std::max(0.0, now - historySeconds), std::max(now, 2.0)}},
         .y = {.label = "pushes a second",
               .range = {std::pow(10.0, std::floor(std::log10(least) - 0.1)),
                         std::pow(10.0, std::ceil(std::log10(most) + 0.1))},
               .logarithmic = true,
               .prefixed = ""},
         .draw = [all = rates_](Drawing& drawing) {
             for (const int graph : {liveGraph, baselineGraph}) {
                 drawing.line(all[graph], QPen(graph == liveGraph ? theme::accent : theme::contrast, 2));
                 for (const QPointF& point : all[graph])
                     drawing.offer({drawing.at(point.x(), point.y()), QSizeF()},
                                   [&] { return prefixed(point.y()) + " pushes/s"; });
             }
         }});
}

void TimingPanel::describe() {
    const lab::Timing liveRate = recentRate(rates_[liveGraph]), baselineRate = recentRate(rates_[baselineGraph]);
    const Baseline& baseline = latest_.baseline;
    const std::string live = nameOf(latest_.cuda, latest_.kernel.threads);
    const std::string other = nameOf(baseline.cuda, baseline.threads);
    liveLegend_->setText(swatch(theme::accent, QString::fromStdString(live) + ": " + prefixed(liveRate.median)));
    if (baseline.impossible)
        method_->setText("With space charge there is no second line: a few particles cost almost as much as all.");
    if (baselineRate.samples < 8) return;  // the baseline is measured anew only at every few points
    baselineLegend_->setText(
        swatch(theme::contrast, QString::fromStdString(other) + ": " + prefixed(baselineRate.median)));

    // The GPU, or the more cores, is what is compared with the other.
    const bool liveLeads = latest_.cuda || (!baseline.cuda && latest_.kernel.threads >= baseline.threads);
    const lab::Ratio ratio = liveLeads ? lab::Ratio(liveRate, baselineRate) : lab::Ratio(baselineRate, liveRate);
    const int fewerCores = liveLeads ? baseline.threads : latest_.kernel.threads;
    const std::string leader =
        latest_.cuda || baseline.cuda ? "GPU" : counted(std::max(baseline.threads, latest_.kernel.threads), "core");
    speedUp_->setText(QString::fromStdString(fmt::format("{}: {} to {}× the speed of {}", leader, lab::ratio(ratio.low),
                                                         lab::ratio(ratio.high), counted(fewerCores, "CPU core"))));

    std::string method = fmt::format("{} measured in the background, on {} of these particles at {} a launch.",
                                     baseline.onLiveThreads > 0 ? "Both lines are"
                                     : baseline.cuda            ? "The GPU line is"
                                                                : "The CPU line is",
                                     withSeparators(baseline.particles), counted(baseline.stepsPerLaunch, "step"));
    if (!latest_.cuda && !baseline.cuda) {
        method += fmt::format(" No GPU line: {}.",
                              latest_.whyNotCuda.empty() ? machineGpus().whyUnavailable : latest_.whyNotCuda);
    }
    method_->setText(QString::fromStdString(method));
}

}  // namespace larmor
