#include "plots/chart_figure.h"

#include <set>

#include "widgets/controls.h"

namespace larmor {
namespace {

/// One of each name, in the order of their colours. The GPU takes the first, as it does in the timing plot.
std::vector<const lab::Series*> distinctSeriesOf(const lab::Chart& chart) {
    std::vector<const lab::Series*> distinct;
    for (const lab::Series& series : chart.series) {
        if (std::ranges::count(distinct, series.name, &lab::Series::name) == 0) distinct.push_back(&series);
    }
    std::ranges::stable_sort(distinct, {}, [](const lab::Series* series) {
        return series->reported ? 2 : int(series->name.find("CPU") != std::string::npos);
    });
    return distinct;
}

QString legendOf(const lab::Chart& chart, const PlotColors& colors) {
    QStringList entries;
    for (const lab::Series* series : distinctSeriesOf(chart)) {
        entries << QString("<span style='color:%1'>■</span>&nbsp;%2")
                       .arg(colorOf(*series, chart, colors).name(), escaped(series->name).replace(' ', "&nbsp;"));
    }
    return entries.size() < 2
               ? QString()
               : "<p style='margin-top:5px; margin-bottom:0'>" + entries.join("&nbsp;&nbsp;&nbsp; ") + "</p>";
}

QString footerOf(const lab::Chart& chart) {
    QStringList sentences;
    if (!chart.note.empty()) sentences << escaped(chart.note);
    const auto hasInterval = [](const lab::Series& series) {
        return std::ranges::any_of(series.points, [](const lab::Point& point) { return point.low < point.high; });
    };
    if (chart.kind == lab::ChartKind::Bars && std::ranges::any_of(chart.series, hasInterval))
        sentences << "Error bars span the interval of each time.";
    const QStringList styles =
        chart.kind == lab::ChartKind::Bars
            ? QStringList{"solid", "hatched", "crossed", "dotted"}
            : QStringList{"solid, discs", "dashed, rings", "dotted, squares", "dash-dotted, diamonds"};
    for (int i = 0; i < std::ssize(chart.machines); ++i) {
        if (chart.machines[i].empty()) continue;
        sentences << escaped(chart.machines[i]) +
                         (chart.machines.size() > 1 ? " (" + styles[i % styles.size()] + ")." : ".");
    }
    return sentences.join(' ');
}

}  // namespace

QColor colorOf(const lab::Series& series, const lab::Chart& chart, const PlotColors& colors) {
    if (series.reported) return colors.line.lighter(140);
    const std::vector<const lab::Series*> distinct = distinctSeriesOf(chart);
    return colors.series[(std::ranges::find(distinct, series.name, &lab::Series::name) - distinct.begin()) %
                         colors.series.size()];
}

Figure figureOf(const lab::Chart& chart, const PlotColors& colors) {
    const QString title =
        QString("<span style='font-size:15px; font-weight:bold'>%1</span> &nbsp; <span style='color:%2'>%3</span>")
            .arg(escaped(chart.title), colors.quietText.name(), escaped(chart.size).replace(' ', "&nbsp;"));
    Figure figure{.colors = colors,
                  .fontPixels = 12,
                  .above = title + legendOf(chart, colors),
                  .below = footerOf(chart),
                  .hasAxes = chart.kind != lab::ChartKind::Sectors};
    if (!figure.hasAxes) {
        figure.draw = [&chart](Drawing& drawing) { drawSectors(drawing, chart.accesses); };
    } else {
        chart.kind == lab::ChartKind::Bars ? addBars(figure, chart) : addLines(figure, chart);
    }
    return figure;
}

}  // namespace larmor
