#include <set>

#include "plots/chart_plot.h"

namespace larmor {
namespace {

constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};

/// Widens a logarithmic range by a share of itself at each end.
QCPRange padded(const QCPRange& range, double share) {
    const double factor = std::pow(std::max(range.upper / range.lower, 2.0), share);
    return {range.lower / factor, range.upper * factor};
}

}  // namespace

void ChartPlot::addLines() {
    static constexpr std::array shapes{QCPScatterStyle::ssDisc, QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                                       QCPScatterStyle::ssDiamond};
    const bool roofline = chart_.kind == lab::ChartKind::Roofline;
    std::set<double> xs;
    std::set<double> values;
    for (const lab::Series& series : chart_.series) {
        std::map<double, lab::Point> points;
        for (const lab::Point& point : series.points) {
            points[point.x] = point;
            xs.insert(point.x);
            values.insert({point.low, point.high});
        }
        QCPGraph* graph = addGraph();
        for (const auto& [x, point] : points) graph->addData(x, point.value);
        graph->setPen(QPen(colorOf(series), 2, dashes[series.machine % dashes.size()]));
        graph->setScatterStyle({shapes[series.machine % shapes.size()], QPen(colorOf(series), 1.5), Qt::NoBrush,
                                points.size() == 1 ? 10.0 : 6.0});
        addErrorBars(graph, points, colorOf(series));
    }
    QCPRange across(*xs.begin(), *xs.rbegin());
    QCPRange up(*values.begin(), *values.rbegin());
    for (const lab::Roof& roof : chart_.roofs) {
        // Far enough left for the slopes' labels to clear the points.
        constexpr double leftmost = 2e-3;
        across.expand({leftmost, std::max(1e3, 3 * roof.peak / roof.bandwidth)});
        up.expand({leftmost * roof.bandwidth, roof.peak});
    }

    // Under a decade, a logarithmic axis would have no ticks.
    const bool logarithmic = up.upper / up.lower > 12;
    setScale(*xAxis, true, chart_.x.unit);
    setScale(*yAxis, logarithmic, chart_.value.unit);
    xAxis->setRange(padded(across, 0.04));
    yAxis->setRange(logarithmic ? padded(up, 0.1) : QCPRange(0, 1.15 * up.upper));
    xAxis->setLabel(QString::fromStdString(chart_.x.label));
    yAxis->setLabel(QString::fromStdString(chart_.value.label));
    if (!roofline && xs.size() <= 8 && across.upper <= 1e4) {
        auto ticks = QSharedPointer<QCPAxisTickerText>::create();
        for (const double x : xs) ticks->addTick(x, QString::number(x));
        xAxis->setTicker(ticks);
    }
    addMarkers();
    addRoofs();
}

void ChartPlot::addMarkers() {
    int line = 0;
    for (const lab::Marker& marker : chart_.markers) {
        if (!xAxis->range().contains(marker.x)) continue;
        auto* rule = new QCPItemStraightLine(this);
        rule->point1->setCoords(marker.x, yAxis->range().upper / 2);
        rule->point2->setCoords(marker.x, yAxis->range().upper);
        rule->setPen(QPen(colors_.quietText, 1, Qt::DashLine));
        const bool onTheRight = marker.x * marker.x > xAxis->range().lower * xAxis->range().upper;
        QCPItemText* label = addLabel(QString::fromStdString(marker.text), {},
                                      Qt::AlignTop | (onTheRight ? Qt::AlignRight : Qt::AlignLeft), colors_.text);
        label->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        label->position->setCoords(marker.x, 18.0 * line++ / plotHeight_);
    }
}

void ChartPlot::addRoofs() {
    const QCPRange across = xAxis->range();
    std::set<double> labelledPeaks;
    for (const lab::Roof& roof : chart_.roofs) {
        const double ridge = roof.peak / roof.bandwidth;
        QCPGraph* graph = addGraph();
        graph->setLayer("grid");
        graph->setPen(QPen(colors_.quietText, 1.2, dashes[roof.machine % dashes.size()]));
        if (!roof.flatOnly) graph->addData(across.lower, across.lower * roof.bandwidth);
        graph->addData({ridge, across.upper}, {roof.peak, roof.peak});
        if (labelledPeaks.insert(roof.peak).second) {
            const QString text = QString::fromStdString(roof.peakName) + ", " + prefixed(roof.peak, "op/s");
            addLabel(text, {roof.flatOnly ? 1.5 * ridge : ridge, roof.peak},
                     Qt::AlignLeft | (roof.flatOnly ? Qt::AlignTop : Qt::AlignBottom), colors_.quietText)
                ->setFont(fontOf(11));
        }
        if (roof.flatOnly) continue;
        const bool crowded = std::ranges::any_of(chart_.roofs, [&](const lab::Roof& other) {
            return other.bandwidth > roof.bandwidth && other.bandwidth < 5 * roof.bandwidth;
        });
        // The label lies along the slope, which needs the axes' size in pixels.
        const double x = 1.2 * across.lower;
        QCPItemText* label = addLabel(QString::fromStdString(roof.name) + ", " + prefixed(roof.bandwidth, "B/s"),
                                      {x, x * roof.bandwidth},
                                      Qt::AlignLeft | (crowded ? Qt::AlignTop : Qt::AlignBottom), colors_.quietText);
        label->setFont(fontOf(11));
        connect(this, &QCustomPlot::afterLayout, label, [this, label, x, y = x * roof.bandwidth] {
            label->setRotation(qRadiansToDegrees(std::atan2(yAxis->coordToPixel(2 * y) - yAxis->coordToPixel(y),
                                                            xAxis->coordToPixel(2 * x) - xAxis->coordToPixel(x))));
        });
    }
}

}  // namespace larmor
