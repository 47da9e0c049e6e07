#include <QtMath>
#include <set>

#include "plots/chart_figure.h"

namespace larmor {
namespace {

constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};

/// Widens a logarithmic range by a share of itself at each end.
Interval padded(const std::set<double>& values, double share) {
    const double factor = std::pow(std::max(*values.rbegin() / *values.begin(), 2.0), share);
    return {*values.begin() / factor, *values.rbegin() * factor};
}

/// A disc, a ring, a square or a diamond.
void drawSymbol(QPainter& painter, QPointF at, double size, int machine, const QColor& color) {
    painter.setPen(QPen(color, 1.5));
    painter.setBrush(machine % 4 == 0 ? QBrush(color) : Qt::NoBrush);
    const QPointF across(size, 0), up(0, size);
    if (machine % 4 < 2) painter.drawEllipse(at, size, size);
    if (machine % 4 == 2) painter.drawRect(QRectF(at - across - up, at + across + up));
    if (machine % 4 == 3) painter.drawPolygon(QPolygonF({at - across, at - up, at + across, at + up}));
}

void drawSeries(Drawing& drawing, const lab::Series& series, const lab::Chart& chart) {
    const QColor color = colorOf(series, chart, drawing.colors);
    std::vector<lab::Point> points = series.points;
    std::ranges::sort(points, {}, &lab::Point::x);
    QList<QPointF> values;
    for (const lab::Point& point : points) {
        const QPointF pixel = drawing.at(point.x, point.value);
        values.emplace_back(point.x, point.value);
        drawing.line({{point.x, point.low}, {point.x, point.high}}, color);
        drawSymbol(drawing.painter, pixel, points.size() == 1 ? 5 : 3, series.machine, color);
        drawing.offer(
            {pixel, QSizeF()},
            [&] {
                return QString::fromStdString(series.name) + "\n" + prefixed(point.value, chart.value.unit) + " at " +
                       prefixed(point.x, chart.x.unit);
            },
            point.row);
    }
    drawing.line(values, QPen(color, 2, dashes[series.machine % dashes.size()]));
}

void drawMarkers(Drawing& drawing, const lab::Chart& chart) {
    for (int line = 0; const lab::Marker& marker : chart.markers) {
        const double share = drawing.x.shareOf(marker.x);
        if (share < 0 || share > 1) continue;
        drawing.line({{marker.x, drawing.y.range.low}, {marker.x, drawing.y.range.high}},
                     QPen(drawing.colors.quietText, 1, Qt::DashLine));
        drawing.label(QString::fromStdString(marker.text),
                      drawing.at(marker.x, drawing.y.range.high) + QPointF(share > 0.5 ? -6 : 6, 18 * line++),
                      Qt::AlignTop | (share > 0.5 ? Qt::AlignRight : Qt::AlignLeft), drawing.colors.text);
    }
}

void drawRoofs(Drawing& drawing, const lab::Chart& chart) {
    const auto [left, right] = drawing.x.range;
    const QColor& ink = drawing.colors.quietText;
    drawing.painter.save();
    drawing.painter.setFont(fontOf(11));
    for (std::set<double> labelled; const lab::Roof& roof : chart.roofs) {
        const double ridge = roof.peak / roof.bandwidth, start = roof.flatOnly ? ridge : std::min(left, ridge);
        drawing.line({{start, start * roof.bandwidth}, {ridge, roof.peak}, {std::max(right, ridge), roof.peak}},
                     QPen(ink, 1.2, dashes[roof.machine % dashes.size()]));
        if (labelled.insert(roof.peak).second) {
            const QString text = QString::fromStdString(roof.peakName) + ", " + prefixed(roof.peak, "op/s");
            const QPointF place = drawing.at((roof.flatOnly ? 1.6 : 1.1) * ridge, roof.peak);
            drawing.label(
                text,
                {std::min(place.x(), drawing.box.right() - drawing.painter.fontMetrics().horizontalAdvance(text)),
                 place.y()},
                Qt::AlignLeft | (roof.flatOnly ? Qt::AlignTop : Qt::AlignBottom), ink);
        }
        if (roof.flatOnly) continue;
        const bool crowded = std::ranges::any_of(chart.roofs, [&](const lab::Roof& other) {
            return other.bandwidth > roof.bandwidth && other.bandwidth < 5 * roof.bandwidth;
        });
        const auto onSlope = [&](double x) { return drawing.at(x, x * roof.bandwidth); };
        drawing.painter.translate(onSlope(1.3 * left));
        const double angle = QLineF(onSlope(left), onSlope(2 * left)).angle();
        drawing.painter.rotate(-angle);
        drawing.label(QString::fromStdString(roof.name) + ", " + prefixed(roof.bandwidth, "B/s"), {},
                      Qt::AlignLeft | (crowded ? Qt::AlignTop : Qt::AlignBottom), ink);
        drawing.painter.rotate(angle);
        drawing.painter.translate(-onSlope(1.3 * left));
    }
    drawing.painter.restore();
}

}  // namespace

void addLines(Figure& figure, const lab::Chart& chart) {
    std::set<double> xs, values;
    for (const lab::Series& series : chart.series) {
        for (const lab::Point& point : series.points) {
            xs.insert(point.x);
            values.insert({point.low, point.high});
        }
    }
    for (const lab::Roof& roof : chart.roofs) {
        // Far enough left for the slopes' labels to clear the points.
        constexpr double leftmost = 2e-3;
        xs.insert({leftmost, std::max(1e3, 3 * roof.peak / roof.bandwidth)});
        values.insert({leftmost * roof.bandwidth, roof.peak});
    }
    const bool logarithmic = *values.rbegin() / *values.begin() > 12;
    figure.x = {.label = QString::fromStdString(chart.x.label),
                .range = padded(xs, 0.04),
                .logarithmic = true,
                .prefixed = chart.x.unit};
    figure.y = {.label = QString::fromStdString(chart.value.label),
                .range = logarithmic ? padded(values, 0.1) : Interval{0, 1.15 * *values.rbegin()},
                .logarithmic = logarithmic,
                .prefixed = chart.value.unit};
    if (chart.kind != lab::ChartKind::Roofline && xs.size() <= 8 && *xs.rbegin() <= 1e4) {
        for (const double x : xs) figure.x.named.push_back({x, QString::number(x)});
    }
    figure.draw = [&chart](Drawing& drawing) {
        drawRoofs(drawing, chart);
        for (const lab::Series& series : chart.series) drawSeries(drawing, series, chart);
        drawMarkers(drawing, chart);
    };
}

}  // namespace larmor
