#include "panels/timing_panel.h"

#include <fmt/format.h>
#include <qcustomplot.h>

#include "plots/plot_style.h"
#include "simulation/launch_settings.h"
#include "simulation/quantile.h"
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

QCustomPlot* makePlot() {
    auto* plot = new QCustomPlot;
    plot->setObjectName("timing.plot");
    plot->setMinimumHeight(150);
    plot->xAxis->setLabel("seconds since the start");
    plot->xAxis->setRange(0, historySeconds);
    plot->yAxis->setLabel("pushes a second");
    plot->yAxis->setRange(1e7, 1e10);
    plot->addGraph();
    plot->addGraph();
    return plot;
}

/// The median of the last few seconds: single points jump whenever another program takes a core.
double recentRate(const QCPGraph& graph) {
    constexpr int points = 19;
    const QCPGraphDataContainer& data = *graph.data();
    return quantile(std::vector(data.constEnd() - std::min(points, data.size()), data.constEnd()), 0.5,
                    [](const QCPGraphData& point) { return point.value; });
}

QString swatch(const QColor& color, const QString& text) {
    return QString("<span style='color:%1'>●</span> %2").arg(color.name(), text.toHtmlEscaped());
}

}  // namespace

TimingPanel::TimingPanel() : method_(note()), plot_(makePlot()) {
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
    restyle();
}

void TimingPanel::restyle() {
    stylePlot(*plot_, PlotColors::screen(), 11);
    setScale(*plot_->yAxis, true);
    plot_->graph(liveGraph)->setPen(QPen(theme::accent, 2));
    plot_->graph(baselineGraph)->setPen(QPen(theme::contrast, 2));
    plot_->replot();
}

void TimingPanel::record(const EngineStatus& status) {
    if (status.cuda != latest_.cuda) {
        totals_ = {};
        for (const int graph : {liveGraph, baselineGraph}) plot_->graph(graph)->data()->clear();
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
    plot(latest_.baseline.onLiveThreads > 0 ? latest_.baseline.onLiveThreads : totals.pushes / totals.pushSeconds);
    describe(recentRate(*plot_->graph(liveGraph)), recentRate(*plot_->graph(baselineGraph)));
    split_->setValue(int(split_->maximum() * totals.pushSeconds / (totals.pushSeconds + totals.drawSeconds)));
    pushTime_->setText(QString("push %1 ms").arg(1e3 * totals.pushSeconds / totals.frames, 0, 'f', 1));
    drawTime_->setText(QString("draw %1 ms").arg(1e3 * totals.drawSeconds / totals.frames, 0, 'f', 1));
}

void TimingPanel::plot(double liveRate) {
    const double now = clock_.seconds();
    const double baselineRate = latest_.baseline.pushesPerSecond;
    plot_->graph(liveGraph)->addData(now, liveRate);
    plot_->graph(baselineGraph)->addData(now, baselineRate > 0 ? baselineRate : qQNaN());
    QCPRange rates(liveRate, liveRate);
    for (const int graph : {liveGraph, baselineGraph}) {
        plot_->graph(graph)->data()->removeBefore(now - historySeconds);
        bool found = false;
        const QCPRange range = plot_->graph(graph)->getValueRange(found, QCP::sdPositive);
        if (found) rates.expand(range);
    }
    plot_->xAxis->setRange(std::max(0.0, now - historySeconds), std::max(now, 2.0));
    plot_->yAxis->setRange(std::pow(10.0, std::floor(std::log10(rates.lower) - 0.1)),
                           std::pow(10.0, std::ceil(std::log10(rates.upper) + 0.1)));
    if (isVisible()) plot_->replot();
}

void TimingPanel::describe(double liveRate, double baselineRate) {
    const Baseline& baseline = latest_.baseline;
    const std::string live = nameOf(latest_.cuda, latest_.kernel.threads);
    const std::string other = nameOf(baseline.cuda, baseline.threads);
    liveLegend_->setText(swatch(theme::accent, QString::fromStdString(live) + ": " + prefixed(liveRate)));
    if (baselineRate <= 0) return;
    baselineLegend_->setText(swatch(theme::contrast, QString::fromStdString(other) + ": " + prefixed(baselineRate)));

    // The GPU, or the more cores, is what is compared with the other.
    const bool liveLeads = latest_.cuda || (!baseline.cuda && latest_.kernel.threads >= baseline.threads);
    const double ratio = liveLeads ? liveRate / baselineRate : baselineRate / liveRate;
    const int fewerCores = liveLeads ? baseline.threads : latest_.kernel.threads;
    const std::string leader =
        latest_.cuda || baseline.cuda ? "GPU" : counted(std::max(baseline.threads, latest_.kernel.threads), "core");
    speedUp_->setText(QString::fromStdString(
        fmt::format("{}: {}× the speed of {}", leader, withPrefix(ratio, ""), counted(fewerCores, "CPU core"))));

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
