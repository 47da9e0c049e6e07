#include "lab/wording.h"
#include "plots/chart_figure.h"

namespace larmor {
namespace {

QString textOf(const lab::Point& point, bool rate) {
    const lab::Row& row = *point.row;
    if (!row.skipped.empty()) return "not run";
    if (row.wrong()) return QString::fromStdString(lab::timeOf(row) + "  WRONG RESULT");
    if (!point.words.empty()) return QString::fromStdString(point.words);
    if (rate) {
        return QString::fromStdString(lab::ratio(point.value / 1e9) + " G" +
                                      (row.share > 0 ? "  ·  " + lab::percent(row.share) + " of peak" : ""));
    }
    return QString::fromStdString(lab::timeOf(row));
}

struct Bar {
    double place;  ///< each takes one unit down the axis
    const lab::Series* series;
    const lab::Point* point;
};

void drawBar(Drawing& drawing, const Bar& bar, double start, const lab::Chart& chart) {
    static constexpr std::array patterns{Qt::SolidPattern, Qt::BDiagPattern, Qt::DiagCrossPattern, Qt::Dense6Pattern};
    const lab::Point& point = *bar.point;
    const PlotColors& colors = drawing.colors;
    drawing.label(textOf(point, chart.showsRate()), drawing.at(std::max(point.high, start), bar.place) + QPointF(6, 0),
                  Qt::AlignLeft | Qt::AlignVCenter,
                  point.row->wrong()    ? colors.error
                  : point.row->counts() ? colors.text
                                        : colors.quietText);
    if (!point.row->counts()) return;
    const QColor color = colorOf(*bar.series, chart, colors);
    const QRectF box(drawing.at(start, bar.place - 0.43), drawing.at(point.value, bar.place + 0.43));
    drawing.painter.setPen(color);
    drawing.painter.setBrush(QBrush(color, patterns[bar.series->machine % patterns.size()]));
    drawing.painter.drawRect(box);
    drawing.line({{point.low, bar.place}, {point.high, bar.place}}, colors.text);
    drawing.offer(
        box,
        [&] {
            return QString::fromStdString(bar.series->name) + "\n" + prefixed(point.low, chart.value.unit) + " to " +
                   prefixed(point.high, chart.value.unit);
        },
        point.row);
}

}  // namespace

void addBars(Figure& figure, const lab::Chart& chart) {
    constexpr double gap = 0.55;  // after each category
    std::vector<Bar> bars;
    double least = HUGE_VAL, most = 0, next = 0, longestLabel = 170;  // the last in pixels
    for (const std::string& category : chart.categories) {
        const double first = next;
        for (const lab::Series& series : chart.series) {
            const auto point = std::ranges::find(series.points, category, &lab::Point::category);
            if (point == series.points.end()) continue;
            bars.push_back({next++, &series, &*point});
            if (point->value > 0) least = std::min(least, point->low);
            most = std::max(most, point->high);
            longestLabel = std::max(longestLabel, 7.5 * double(point->words.size()));
        }
        if (next == first) continue;
        figure.y.named.push_back({(first + next - 1) / 2, QString::fromStdString(category)});
        next += gap;
    }
    if (most == 0) least = most = 1;
    const bool logarithmic = !chart.linear && most / least > 40;
    const double start = logarithmic ? std::pow(10.0, std::floor(std::log10(least) - 0.2)) : 0;
    figure.x = {.label = QString::fromStdString(chart.value.label) + (logarithmic ? ", on a logarithmic scale" : "") +
                         (chart.showsRate() ? ": longer is faster" : ": shorter is faster"),
                .range = {start, most},
                .logarithmic = logarithmic,
                .prefixed = chart.value.unit};
    figure.y.range = {next, -1};
    figure.y.grid = false;
    figure.fit = [next, longestLabel](PlotArea& area) {
        constexpr double tallestBar = 44;  // pixels
        const double middle = (next - gap - 1) / 2,
                     half = (std::max(next, area.box.height() / tallestBar) + gap / 2) / 2;
        area.y.range = {middle + half, middle - half};
        area.x.range.high = area.x.valueAt(1 / std::clamp(1 - longestLabel / area.box.width(), 0.5, 0.9));
    };
    figure.draw = [bars, start, &chart](Drawing& drawing) {
        drawing.painter.setFont(fontOf(std::clamp(int(drawing.at(1, 1).y() - drawing.at(1, 0).y()), 7, 12)));
        for (const Bar& bar : bars) drawBar(drawing, bar, start, chart);
    };
}

}  // namespace larmor
