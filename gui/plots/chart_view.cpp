#include "plots/chart_view.h"

#include "plots/chart_plot.h"
#include "plots/plot_files.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

/// Below this, labels would run into one another.
QSize leastSizeOf(const lab::Chart& chart) {
    int height = 150 + 32 * int(chart.accesses.size()) + 6 * int(chart.categories.size());
    for (const lab::Series& series : chart.series)
        height += chart.kind == lab::ChartKind::Bars ? 11 * int(series.points.size()) : 0;
    return {600, std::clamp(height, 330, 4000)};
}

}  // namespace

void ChartView::clear() {
    plot_.reset();
    chart_.reset();
}

void ChartView::present(const lab::Chart& chart) {
    clear();
    setMinimumSize(leastSizeOf(chart));
    chart_ = chart;
    redraw();
}

void ChartView::resizeEvent(QResizeEvent* /*event*/) {
    if (chart_) redraw();
}

void ChartView::redraw() {
    auto plot = std::make_unique<ChartPlot>(*chart_, PlotColors::screen(), size(), this);
    // Queued, since a listener may replace the plot that is still handling the click.
    connect(plot.get(), &QCustomPlot::plottableClick, plot.get(),
            [this, source = plot.get()](QCPAbstractPlottable* plottable, int index) {
                if (const lab::Row* row = source->rowAt(plottable, index))
                    QTimer::singleShot(0, source, [this, row] { Q_EMIT rowClicked(row); });
            });
    plot->show();
    plot->replot();
    plot_ = std::move(plot);
}

QString ChartView::save(const QString& suggestedStem) {
    const QString name = QString::fromStdString(chart_->name).toLower().replace(' ', '-');
    QString path = askWhereToSave(this, "Save the plot", suggestedStem + "-" + name + ".png", {"png", "pdf"});
    if (path.isEmpty()) return {};
    const QSize size = leastSizeOf(*chart_).expandedTo(savedPlotSize);
    savePlot(path, chart_->title, size,
             [&](const PlotColors& colors) { return std::make_unique<ChartPlot>(*chart_, colors, size); });
    return path;
}

}  // namespace larmor
