#include "plots/chart_view.h"

#include "plots/chart_figure.h"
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

ChartView::ChartView() {
    connect(this, &PlotView::clicked, this,
            [this](const void* row) { Q_EMIT rowClicked(static_cast<const lab::Row*>(row)); });
}

void ChartView::clear() {
    PlotView::present({.colors = PlotColors::screen(), .hasAxes = false});
    chart_.reset();
}

void ChartView::present(const lab::Chart& chart) {
    setMinimumSize(leastSizeOf(chart));
    chart_ = chart;
    PlotView::present(figureOf(*chart_, PlotColors::screen()));
}

QString ChartView::save(const QString& suggestedStem) {
    const QString name = QString::fromStdString(chart_->name).toLower().replace(' ', '-');
    QString path = askWhereToSave(this, "Save the plot", suggestedStem + "-" + name + ".png", plotSuffixes);
    if (path.isEmpty()) return {};
    const QSize size = leastSizeOf(*chart_).expandedTo(savedPlotSize);
    savePlot(path, size, [&](const PlotColors& colors) { return figureOf(*chart_, colors); });
    return path;
}

}  // namespace larmor
