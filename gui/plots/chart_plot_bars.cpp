#include "lab/wording.h"
#include "plots/chart_plot.h"

namespace larmor {
namespace {

QString textOf(const lab::Point& point, bool rate) {
    const lab::Row& row = *point.row;
    if (!row.skipped.empty()) return "not run";
    if (row.wrong()) return QString::fromStdString(lab::timeOf(row) + "  WRONG RESULT");
    if (rate) {
        return QString::fromStdString(lab::ratio(point.value / 1e9) + " G" +
                                      (row.share > 0 ? "  ·  " + lab::percent(row.share) + " of peak" : ""));
    }
    return QString::fromStdString(lab::timeOf(row) + (row.speedUp > 0 ? "  ·  " + lab::ratio(row.speedUp) + "×" : ""));
}

}  // namespace

void ChartPlot::addBars() {
    // Each bar takes one unit down the axis, with a gap after each category.
    constexpr double gap = 0.55;
    std::vector<std::map<double, lab::Point>> placed(chart_.series.size());
    auto categories = QSharedPointer<QCPAxisTickerText>::create();
    double least = HUGE_VAL;
    double most = 0;
    double key = 0;
    for (const std::string& category : chart_.categories) {
        const double first = key;
        for (std::size_t i = 0; i < placed.size(); ++i) {
            const auto point = std::ranges::find(chart_.series[i].points, category, &lab::Point::category);
            if (point == chart_.series[i].points.end()) continue;
            placed[i][key++] = *point;
            if (point->value > 0) least = std::min(least, point->low);
            most = std::max(most, point->high);
        }
        if (key == first) continue;
        categories->addTick((first + key - 1) / 2, QString::fromStdString(category));
        key += gap;
    }
    if (most == 0) least = most = 1;

    constexpr double tallestBar = 44;  // pixels, like the next
    constexpr double axisHeight = 55;
    const double span = std::max(key, (plotHeight_ - axisHeight) / tallestBar);
    yAxis->setTicker(categories);
    yAxis->setRangeReversed(true);
    yAxis->setRange((key - gap - 1) / 2, span + gap / 2, Qt::AlignCenter);
    yAxis->setTickLength(0);
    yAxis->setTickLabelColor(colors_.text);
    yAxis->grid()->setVisible(false);

    // The longest bar leaves room for its label.
    const double filled = std::clamp(1 - 130.0 / (width() - 240), 0.5, 0.9);
    const bool logarithmic = !chart_.linear && most / least > 40;
    const double start = logarithmic ? std::pow(10.0, std::floor(std::log10(least) - 0.2)) : 0;
    setScale(*xAxis, logarithmic, chart_.value.unit);
    xAxis->setRange(start, logarithmic ? start * std::pow(most / start, 1 / filled) : most / filled);
    xAxis->setLabel(QString::fromStdString(chart_.value.label) + (logarithmic ? ", on a logarithmic scale" : "") +
                    (chart_.showsRate() ? ": longer is faster" : ": shorter is faster"));

    const int fontPixels = std::clamp(int((plotHeight_ - axisHeight) / span), 7, 12);
    for (std::size_t i = 0; i < placed.size(); ++i) addBarSeries(chart_.series[i], placed[i], start, fontPixels);
}

void ChartPlot::addBarSeries(const lab::Series& series, const std::map<double, lab::Point>& points, double start,
                             int fontPixels) {
    static constexpr std::array patterns{Qt::SolidPattern, Qt::BDiagPattern, Qt::DiagCrossPattern, Qt::Dense6Pattern};
    auto* bars = new QCPBars(yAxis, xAxis);
    bars->setWidth(0.86);
    bars->setBaseValue(start);
    bars->setPen(QPen(colorOf(series)));
    bars->setBrush(QBrush(colorOf(series), patterns[series.machine % patterns.size()]));
    std::map<double, lab::Point> drawn;
    for (const auto& [key, point] : points) {
        const QColor color = point.row->wrong()    ? colors_.error
                             : point.row->counts() ? colors_.text
                                                   : colors_.quietText;
        addLabel(textOf(point, chart_.showsRate()), {std::max(point.high, start), key},
                 Qt::AlignLeft | Qt::AlignVCenter, color)
            ->setFont(fontOf(fontPixels));
        if (!point.row->counts()) continue;
        bars->addData(key, point.value - start);
        drawn[key] = point;
    }
    // An error bar is centred on a bar's height above its base, which on a logarithmic axis is not its value.
    auto* ends = new QCPGraph(yAxis, xAxis);
    ends->setLineStyle(QCPGraph::lsNone);
    for (const auto& [key, point] : drawn) ends->addData(key, point.value);
    addErrorBars(ends, drawn, colors_.text);
    points_[bars] = drawn;
}

}  // namespace larmor
