#include "plots/table_plot.h"

#include <cmath>

#include "support/text.h"
#include "view/palette.h"

namespace larmor {
namespace {

QCPRange rangeOf(const Table& table, std::size_t first, std::size_t end) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t column = first; column < end; ++column) {
            if (!std::isfinite(table.at(row, column))) continue;
            low = std::min(low, table.at(row, column));
            high = std::max(high, table.at(row, column));
        }
    }
    return low <= high ? QCPRange(low, high) : QCPRange(0, 0);
}

QVector<double> valuesOf(const Table& table, std::size_t column, double factor) {
    QVector<double> values(qsizetype(table.rows()));
    for (std::size_t row = 0; row < table.rows(); ++row) values[qsizetype(row)] = factor * table.at(row, column);
    return values;
}

/// The factor that brings `size` between 1 and 1000, and the unit that it is then in.
std::pair<double, std::string> scaleFor(double size, const std::string& unit) {
    const int thousands = size > 0 ? int(std::floor(std::log10(size) / 3)) : 0;
    const double factor = std::pow(1000.0, -thousands);
    const std::string prefixed = withPrefix(1 / factor, unit);
    if (!unit.empty() && unit != "%" && unit != "deg" && !unit.starts_with("kg") && prefixed.starts_with("1 "))
        return {factor, prefixed.substr(2)};
    if (size == 0 || (size >= (unit == "%" ? 1e-4 : 1e-2) && size < 1e5)) return {1, unit};
    QString power = QString::number(3 * thousands);
    for (QChar& digit : power) digit = digit == '-' ? u'⁻' : QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
    return {factor, "×10" + power.toStdString() + (unit.empty() ? "" : " " + unit)};
}

}  // namespace

TablePlot::TablePlot(PlotColors colors, Use use)
    : colors_(std::move(colors)), use_(use), fontPixels_(use == Use::Saved ? 16 : 11) {
    stylePlot(*this, colors_, fontPixels_);
    setLocale(QLocale::c());
    legend->setFont(fontOf(fontPixels_));
    legend->setTextColor(colors_.text);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(QColor(colors_.background.red(), colors_.background.green(), colors_.background.blue(), 200));
    legend->setRowSpacing(-3);
    legend->setIconSize(14, 8);
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
    axisRect()->setMinimumMargins(use != Use::Saved ? QMargins(4, 8, 12, 4) : QMargins(20, 8, 30, 12));
    connect(this, &QCustomPlot::afterLayout, this, &TablePlot::keepToScale);
}

double TablePlot::fit(QCPAxis& axis, const Table& table, std::size_t first, std::size_t end, const std::string& label,
                      double margin) {
    QCPRange range = rangeOf(table, first, end);
    bool empty = table.rows() == 0;
    for (const TableMark& mark : table.marks) {
        for (const std::array<double, 2>& point : mark.points) {
            const double value = point[&axis == xAxis ? 0 : 1];
            range.expand(value);
            if (std::exchange(empty, false)) range = {value, value};
        }
    }
    const double size = std::max(std::abs(range.lower), std::abs(range.upper));
    // What is constant should look so, and not as its round-off magnified.
    const double span = size == 0 ? 1 : std::max(range.size(), 0.02 * size);
    const double low = range.lower == 0 && margin > 0.03 ? -0.01 * span : range.center() - (0.5 + margin) * span;
    range = {low, size == 0 ? 1 : range.center() + (0.5 + margin) * span};
    const auto [factor, unit] = scaleFor(size, table.columns[first].unit);
    axis.setScaleType(QCPAxis::stLinear);
    axis.setRange(factor * range.lower, factor * range.upper);
    fitted_[&axis == xAxis ? 0 : 1] = {factor, range};
    axis.setLabel(QString::fromStdString(unit.empty() ? label : label + " (" + unit + ")"));
    if (table.columns[first].unit == "deg" && range.size() > 150) {
        const auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
        const bool cramped = &axis == xAxis && width() < 330;
        ticker->setTickStep((range.size() > 200 ? 90 : 45) * (cramped ? 2 : 1));
        axis.setTicker(ticker);
    } else {
        axis.setTicker(QSharedPointer<QCPAxisTicker>::create());
        axis.ticker()->setTickCount(use_ == Use::Saved ? 6 : width() < 330 && &axis == xAxis ? 2 : 4);
    }
    return factor;
}

void TablePlot::present(const Table& table) {
    clearPlottables();
    clearItems();
    legend->setVisible(false);
    if (table.drawn != Table::Drawn::Density || table.rows() == 0) removeColorScale();
    const bool drawn = table.rows() > 0 || (table.drawn == Table::Drawn::Points && !table.marks.empty());
    toScale_ = drawn && table.toScale;
    for (QCPAxis* axis : {xAxis, yAxis}) axis->setVisible(drawn);
    if (drawn) {
        switch (table.drawn) {
            case Table::Drawn::Lines: addLines(table); break;
            case Table::Drawn::Histogram: addHistogram(table); break;
            case Table::Drawn::Density: addDensity(table); break;
            case Table::Drawn::Points: addPoints(table); break;
        }
        for (const TableMark& mark : table.marks) addMark(mark);
    }
    if (use_ != Use::Saved) return;
    for (const auto& [text, pixels, color] :
         {std::tuple(table.note, 14, colors_.quietText), std::tuple(table.title, 20, colors_.text)}) {
        if (text.empty()) continue;
        auto* caption = new QCPTextElement(this, QString::fromStdString(text), fontOf(pixels));
        caption->setTextColor(color);
        caption->setMargins({0, 8, 0, 0});
        plotLayout()->insertRow(0);
        plotLayout()->addElement(0, 0, caption);
    }
}

/// Widens whichever axis has room to spare.
void TablePlot::keepToScale() {
    const std::array<double, 2> pixels{double(axisRect()->width()), double(axisRect()->height())};
    if (!toScale_ || pixels[0] <= 0 || pixels[1] <= 0) return;
    const double perPixel = std::max(fitted_[0].range.size() / pixels[0], fitted_[1].range.size() / pixels[1]);
    for (const int i : {0, 1}) {
        const auto& [factor, range] = fitted_[i];
        (i == 0 ? xAxis : yAxis)->setRange(factor * range.center(), factor * perPixel * pixels[i], Qt::AlignCenter);
    }
    plotLayout()->update(QCPLayoutElement::upPreparation);  // the ticks
}

void TablePlot::addMark(const TableMark& mark) {
    auto* line = new QCPCurve(xAxis, yAxis);
    line->removeFromLegend();
    line->setPen(mark.label.empty() && toScale_ ? QPen(colors_.quietText) : QPen(colors_.text, 1, Qt::DashLine));
    for (const auto& [across, up] : mark.points) line->addData(fitted_[0].factor * across, fitted_[1].factor * up);
    if (mark.label.empty()) return;
    auto* label = new QCPItemText(this);
    label->setText(QString::fromStdString(mark.label));
    label->setFont(fontOf(fontPixels_));
    label->setColor(colors_.text);
    label->setPadding({3, 2, 3, 2});
    label->setClipToAxisRect(false);
    // Under the end of the line, which for a cone is the inside of it.
    const auto& [across, up] = mark.points.back();
    label->position->setCoords(fitted_[0].factor * across, fitted_[1].factor * (toScale_ ? 0 : up));
    label->setPositionAlignment(Qt::AlignRight | (toScale_ ? Qt::AlignBottom : Qt::AlignTop));
}

void TablePlot::addLines(const Table& table) {
    const QVector<double> times = valuesOf(table, 0, fit(*xAxis, table, 0, 1, table.columns[0].label, 0));
    const double factor = fit(*yAxis, table, 1, table.columns.size(), table.valueLabel, 0.08);
    for (std::size_t column = 1; column < table.columns.size(); ++column) {
        QCPGraph* line = addGraph();
        line->setName(QString::fromStdString(table.columns[column].label));
        // Wider lines are many times slower to paint.
        line->setPen(QPen(colors_.series[qsizetype(column - 1) % colors_.series.size()], use_ == Use::Live    ? 1
                                                                                         : use_ == Use::Inset ? 1.5
                                                                                                              : 2));
        line->setData(times, valuesOf(table, column, factor));
    }
    legend->setVisible(table.columns.size() > 2);
}

double TablePlot::fitBins(QCPAxis& axis, const Table& table, std::size_t column) {
    const TableColumn& own = table.columns[column];
    const double margin = 0.5 / std::max(own.bins - 1, 1);
    if (!own.logarithmic) return fit(axis, table, column, column + 1, own.label, margin);
    const QCPRange middles = rangeOf(table, column, column + 1);
    const double beyond = own.bins > 1 ? std::pow(middles.upper / middles.lower, margin) : 2;
    setScale(axis, true);
    axis.setRange(middles.lower / beyond, middles.upper * beyond);
    axis.setLabel(QString::fromStdString(own.unit.empty() ? own.label : own.label + " (" + own.unit + ")"));
    return 1;
}

void TablePlot::addHistogram(const Table& table) {
    fitBins(*xAxis, table, 0);
    QVector<double> heights = valuesOf(table, 1, fit(*yAxis, table, 1, 2, table.columns[1].label, 0.08));
    const auto [least, most] = std::ranges::minmax(heights);
    yAxis->setRange(1.08 * std::min(least, 0.0), least == 0 && most == 0 ? 1 : 1.08 * std::max(most, 0.0));
    heights << heights.back();
    QVector<double> edges;
    for (const QCPRange range = xAxis->range(); edges.size() < heights.size();) {
        const double share = double(edges.size()) / double(table.rows());
        edges << (table.columns[0].logarithmic ? range.lower * std::pow(range.upper / range.lower, share)
                                               : std::lerp(range.lower, range.upper, share));
    }
    QCPGraph* steps = addGraph();
    steps->setLineStyle(QCPGraph::lsStepLeft);
    steps->setPen(QPen(colors_.series[0], 0));  // a bin narrower than a pixel still shows
    steps->setBrush(colors_.series[0]);
    steps->setAntialiased(false);
    steps->setAntialiasedFill(false);
    steps->setData(edges, heights);
}

/// A third axis is summed over.
void TablePlot::addDensity(const Table& table) {
    const int across = table.columns[0].bins, up = table.columns[1].bins;
    const auto span = [&](QCPAxis& axis, std::size_t column) {
        const double factor = fitBins(axis, table, column);
        return table.columns[column].bins > 1 ? factor * rangeOf(table, column, column + 1) : axis.range();
    };
    std::vector<double> cells(std::size_t(across) * up);
    for (std::size_t row = 0; row < table.rows(); ++row)
        cells[row % cells.size()] += table.at(row, table.columns.size() - 1);
    const auto [least, most] = std::ranges::minmax(cells);
    double faintest = most > 0 ? most : 1;
    auto* map = new QCPColorMap(xAxis, yAxis);
    map->data()->setSize(across, up);
    map->data()->setRange(span(*xAxis, 0), span(*yAxis, 1));
    for (int cell = 0; cell < std::ssize(cells); ++cell) {
        map->data()->setCell(cell % across, cell / across, cells[cell] != 0 ? cells[cell] : faintest);
        if (cells[cell] == 0) map->data()->setAlpha(cell % across, cell / across, 0);
        if (cells[cell] > 0) faintest = std::min(faintest, cells[cell]);
    }
    if (colorScale_ == nullptr) {
        plotLayout()->addElement(0, 1, colorScale_ = new QCPColorScale(this));
        auto* margins = new QCPMarginGroup(this);
        margins->setParent(colorScale_);
        axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
        colorScale_->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
        colorScale_->setBarWidth(fontPixels_ * 3 / 4);
        QCPColorGradient gradient;
        gradient.clearColorStops();
        constexpr int stops = 16;
        for (int i = 0; i <= stops; ++i)
            gradient.setColorStopAt(double(i) / stops,
                                    Palette{colors_.background.lightness() > 128}.mapped(double(i) / stops));
        colorScale_->setGradient(gradient);
        styleAxis(*colorScale_->axis(), colors_, fontPixels_);
        for (QCPAxis* edge : colorScale_->axis()->axisRect()->axes()) edge->setBasePen(QPen(colors_.line));
    }
    const TableColumn& total = table.columns.back();
    colorScale_->setLabel(
        QString::fromStdString(total.unit.empty() ? total.label : total.label + " (" + total.unit + ")"));
    constexpr double mostDecades = 8;
    const double bottom = std::floor(std::log10(faintest)),
                 top = std::max(std::ceil(std::log10(std::max(most, faintest))), bottom + 1);
    const bool logarithmic = least >= 0;
    colorScale_->setDataScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    colorScale_->setDataRange(logarithmic
                                  ? QCPRange(std::pow(10, std::max(bottom, top - mostDecades)), std::pow(10, top))
                                  : QCPRange(least, std::max(most, 0.0)));
    map->setColorScale(colorScale_);
    setScale(*colorScale_->axis(), logarithmic);  // after the map, which resets the ticks
    map->setInterpolate(false);
}

void TablePlot::removeColorScale() {
    if (colorScale_ == nullptr) return;
    plotLayout()->remove(std::exchange(colorScale_, nullptr));
    plotLayout()->simplify();
}

void TablePlot::addPoints(const Table& table) {
    constexpr std::size_t mostLive = 20'000;
    const double across = fit(*xAxis, table, 0, 1, table.columns[0].label, 0.05);
    const double up = fit(*yAxis, table, 1, 2, table.columns[1].label, 0.05);
    std::vector<QVector<QCPCurveData>> groups(colors_.series.size());
    for (std::size_t row = use_ == Use::Live ? table.rows() - std::min(table.rows(), mostLive) : 0; row < table.rows();
         ++row)
        groups[std::size_t(table.at(row, 2)) % groups.size()].append(
            {double(row), across * table.at(row, 0), up * table.at(row, 1)});
    for (std::size_t i = 0; i < groups.size(); ++i) {
        auto* points = new QCPCurve(xAxis, yAxis);
        points->setLineStyle(QCPCurve::lsNone);
        const QColor color = colors_.series[qsizetype(i)];
        points->setScatterStyle(
            {QCPScatterStyle::ssSquare, color, color, table.rows() < 300 || !table.marks.empty() ? 3.0 : 1.0});
        points->setAntialiasedScatters(use_ != Use::Live);
        points->data()->set(groups[i], true);
    }
}

}  // namespace larmor
