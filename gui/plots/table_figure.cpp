#include "plots/table_figure.h"

#include <cmath>
#include <memory>

#include "plots/legend.h"
#include "support/text.h"
#include "view/palette.h"
#include "widgets/controls.h"

namespace larmor {
namespace {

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

QString labelWithUnit(const std::string& label, const std::string& unit) {
    return QString::fromStdString(unit.empty() ? label : label + " (" + unit + ")");
}

void widen(Interval& range, double value) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
}

/// Lines differ in their dashes once the colours have run out.
std::size_t patternOf(std::size_t column, const PlotColors& colors) {
    return (column - 1) / colors.series.size() % 4;
}

/// Keeps a table for as long as its figure may be painted.
class TableArt {
public:
    TableArt(Table table, PlotUse use) : table_(std::move(table)), use_(use) {}

    void setAxes(Figure& figure) {
        if (table_.drawn == Table::Drawn::Lines) {
            figure.x = axisFor(0, rangeOf(0, 1), table_.columns[0].label, 0);
            figure.y = axisFor(1, rangeOf(1, table_.columns.size()), table_.valueLabel, 0.08);
            if (table_.columns.size() > 2) addLegend(figure);
        } else if (table_.drawn == Table::Drawn::Points) {
            figure.x = axisFor(0, rangeOf(0, 1), table_.columns[0].label, 0.05);
            figure.y = axisFor(1, rangeOf(1, 2), table_.columns[1].label, 0.05);
        } else if (table_.drawn == Table::Drawn::Histogram) {
            figure.x = bins_[0] = binsOf(0);
            const auto [least, most] = rangeOf(1, 2);
            figure.y = axisFor(1, {least, most}, table_.columns[1].label, 0);
            figure.y.range = {1.08 * std::min(least, 0.0), least == 0 && most == 0 ? 1 : 1.08 * std::max(most, 0.0)};
        } else {
            figure.x = bins_[0] = binsOf(0);
            figure.y = bins_[1] = binsOf(1);
            if (table_.toScale && !table_.marks.empty()) {
                figure.x.range = axisFor(0, bins_[0].range, "", 0).range;
                figure.y.range = axisFor(1, bins_[1].range, "", 0).range;
            }
            paintCells(figure);
            if (use_ == PlotUse::Inset) figure.colorBar.reset();
        }
    }

    void draw(Drawing& drawing) const {
        switch (table_.drawn) {
            case Table::Drawn::Lines: drawLines(drawing); break;
            case Table::Drawn::Histogram: drawHistogram(drawing); break;
            case Table::Drawn::Density: drawCells(drawing); break;
            case Table::Drawn::Points: drawPoints(drawing); break;
        }
        for (const TableMark& mark : table_.marks) drawMark(drawing, mark);
    }

private:
    QList<QPointF> curveOf(std::size_t column) const {
        QList<QPointF> values;
        for (std::size_t row = 0; row < table_.rows(); ++row)
            values.emplace_back(table_.at(row, 0), table_.at(row, column));
        return values;
    }

    void addLegend(Figure& figure) {
        const QList<QColor>& series = figure.colors.series;
        std::vector<Legend::Line> lines;
        for (std::size_t column = 1; column < table_.columns.size(); ++column)
            lines.push_back(
                {QString::fromStdString(std::array{"— ", "– – ", "··· ", "–·– "}[patternOf(column, figure.colors)] +
                                        table_.columns[column].label),
                 series[qsizetype(column - 1) % series.size()], curveOf(column)});
        legend_ = std::make_shared<Legend>(std::move(lines), fontOf(figure.fontPixels));
        figure.fit = [legend = legend_](PlotArea& area) { legend->makeRoom(area); };
    }

    Interval rangeOf(std::size_t first, std::size_t end) const {
        Interval range{HUGE_VAL, -HUGE_VAL};
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            for (std::size_t column = first; column < end; ++column) widen(range, table_.at(row, column));
        }
        return range;
    }

    /// It holds the marks too. `margin` is a share of the range.
    PlotAxis axisFor(std::size_t column, Interval range, const std::string& label, double margin) const {
        for (const TableMark& mark : table_.marks) {
            for (const std::array<double, 2>& point : mark.points) widen(range, point[column]);
        }
        if (range.low > range.high) range = {0, 0};
        const double size = std::max(std::abs(range.low), std::abs(range.high));
        // What is constant should look so, and not as its round-off magnified.
        const double span = size == 0 ? 1 : std::max(range.high - range.low, 0.02 * size),
                     reach = (0.5 + margin) * span;
        const auto [factor, unit] = scaleFor(size, table_.columns[column].unit);
        return {.label = labelWithUnit(label, unit),
                .range = {range.low == 0 && (margin > 0.03 || size == 0) ? -0.01 * span : range.at(0.5) - reach,
                          size == 0 ? 1 : range.at(0.5) + reach},
                .factor = factor,
                .degrees = unit == "deg",
                .shortLabel =
                    label == table_.columns[column].label ? labelWithUnit(table_.columns[column].name, unit) : ""};
    }

    /// From edge to edge of a column's bins.
    PlotAxis binsOf(std::size_t column) const {
        const TableColumn& own = table_.columns[column];
        const double margin = 0.5 / std::max(own.bins - 1, 1);
        const auto [low, high] = rangeOf(column, column + 1);
        PlotAxis axis = axisFor(column, {low, high}, own.label, margin);
        if (own.bins > 1) axis.range = {low - margin * (high - low), high + margin * (high - low)};
        if (!own.logarithmic) return axis;
        const double beyond = own.bins > 1 ? std::pow(high / low, margin) : 2;
        return {.label = labelWithUnit(own.label, own.unit),
                .range = {low / beyond, high * beyond},
                .logarithmic = true,
                .prefixed = ""};
    }

    QString textOf(std::size_t column, double value) const {
        const auto [factor, unit] = scaleFor(std::abs(value), table_.columns[column].unit);
        return QString::fromStdString(table_.columns[column].label) + " = " +
               (QString::number(factor * value, 'g', 5) + " " + unit.c_str()).trimmed();
    }

    QString textOf(std::size_t row, std::size_t first, std::size_t second) const {
        return textOf(first, table_.at(row, first)) + "\n" + textOf(second, table_.at(row, second));
    }

    void drawLines(Drawing& drawing) const {
        const QList<QColor>& series = drawing.colors.series;
        for (std::size_t column = 1; column < table_.columns.size(); ++column) {
            const QList<QPointF> values = curveOf(column);
            for (std::size_t row = 0; row < table_.rows(); ++row) {
                drawing.offer({drawing.at(table_.at(row, 0), table_.at(row, column)), QSizeF()},
                              [&] { return textOf(row, 0, column); });
            }
            const QColor& color = series[qsizetype(column - 1) % series.size()];
            // Wider lines are many times slower to paint.
            drawing.line(values, QPen(color,
                                      use_ == PlotUse::Live    ? 1
                                      : use_ == PlotUse::Inset ? 1.5
                                                               : 2,
                                      Qt::PenStyle(Qt::SolidLine + patternOf(column, drawing.colors))));
        }
        if (legend_) legend_->draw(drawing);
    }

    void drawHistogram(Drawing& drawing) const {
        QPolygonF outline{drawing.at(bins_[0].range.low, 0)};
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            for (const std::size_t edge : {row, row + 1})
                outline << drawing.at(bins_[0].valueAt(double(edge) / double(table_.rows())), table_.at(row, 1));
            drawing.offer(
                {QPointF(outline.end()[-2].x(), drawing.box.top()), QPointF(outline.back().x(), drawing.box.bottom())},
                [&] { return textOf(row, 0, 1); });
        }
        drawing.painter.setRenderHint(QPainter::Antialiasing, false);
        drawing.painter.setPen(QPen(drawing.colors.series[0], 0));  // a bin narrower than a pixel still shows
        drawing.painter.setBrush(drawing.colors.series[0]);
        drawing.painter.drawPolygon(outline << drawing.at(bins_[0].range.high, 0));
    }

    /// A third axis is summed over.
    void paintCells(Figure& figure) {
        constexpr double mostDecades = 8;
        const int across = table_.columns[0].bins, up = table_.columns[1].bins;
        cells_.resize(std::size_t(across) * up);
        for (std::size_t row = 0; row < table_.rows(); ++row)
            cells_[row % cells_.size()] += table_.at(row, table_.columns.size() - 1);
        const auto [least, most] = std::ranges::minmax(cells_);
        double faintest = most > 0 ? most : 1;
        for (const double cell : cells_) faintest = cell > 0 ? std::min(faintest, cell) : faintest;
        const double bottom = std::floor(std::log10(faintest)),
                     top = std::max(std::ceil(std::log10(std::max(most, faintest))), bottom + 1);
        const PlotAxis& bar = figure.colorBar.emplace(PlotAxis{
            .label = labelWithUnit(table_.columns.back().label, table_.columns.back().unit),
            .range = least >= 0 ? Interval{std::pow(10, std::max(bottom, top - mostDecades)), std::pow(10, top)}
                                : Interval{least, std::max(most, 0.0)},
            .logarithmic = least >= 0,
            .prefixed = ""});
        std::array<QRgb, 64> colors{};
        for (std::size_t i = 0; i < colors.size(); ++i)
            colors[i] = figure.colorAt(double(i) / (colors.size() - 1)).rgb();
        image_ = QImage(across, up, QImage::Format_ARGB32);
        for (int cell = 0; cell < std::ssize(cells_); ++cell) {
            const double share = bar.shareOf(cells_[cell]);
            image_.setPixel(cell % across, up - 1 - cell / across,
                            cells_[cell] == 0
                                ? 0
                                : colors[share > 0 ? std::lround(std::min(share, 1.0) * (colors.size() - 1)) : 0]);
        }
    }

    void drawCells(Drawing& drawing) const {
        const QRectF all(drawing.at(bins_[0].range.low, bins_[1].range.high),
                         drawing.at(bins_[0].range.high, bins_[1].range.low));
        // Viewers of PDF and SVG blur a small image.
        const int sharper = use_ != PlotUse::Live ? std::max(1, 1000 / std::max(image_.width(), image_.height())) : 1;
        drawing.painter.drawImage(all, image_.scaled(sharper * image_.size()));
        const QSizeF size(all.width() / image_.width(), all.height() / image_.height());
        for (int cell = 0; cell < std::ssize(cells_); ++cell) {
            const int column = cell % image_.width(), row = cell / image_.width();
            drawing.offer({all.bottomLeft() + QPointF(column * size.width(), -(row + 1) * size.height()), size},
                          [&] { return textOf(cell, 0, 1) + "\n" + textOf(table_.columns.size() - 1, cells_[cell]); });
        }
    }

    void drawPoints(Drawing& drawing) const {
        constexpr std::size_t mostLive = 20'000;
        std::vector<QPolygonF> groups(drawing.colors.series.size());
        for (std::size_t row = use_ == PlotUse::Live ? table_.rows() - std::min(table_.rows(), mostLive) : 0;
             row < table_.rows(); ++row) {
            const QPointF pixel = drawing.at(table_.at(row, 0), table_.at(row, 1));
            if (!drawing.box.contains(pixel) || !std::isfinite(pixel.manhattanLength())) continue;
            groups[std::size_t(table_.at(row, 2)) % groups.size()] << pixel;
            drawing.offer({pixel, QSizeF()}, [&] { return textOf(row, 0, 1); });
        }
        drawing.painter.setRenderHint(QPainter::Antialiasing, use_ != PlotUse::Live);
        for (qsizetype i = 0; const QPolygonF& group : groups) {
            drawing.painter.setPen(
                QPen(drawing.colors.series[i++], table_.rows() < 300 || !table_.marks.empty() ? 3.5 : 1.5));
            drawing.painter.drawPoints(group);
        }
    }

    void drawMark(Drawing& drawing, const TableMark& mark) const {
        QList<QPointF> values;
        for (const auto& [across, up] : mark.points) values.emplace_back(across, up);
        drawing.painter.setRenderHint(QPainter::Antialiasing);
        drawing.line(values, mark.label.empty() && table_.toScale ? QPen(drawing.colors.quietText)
                                                                  : QPen(drawing.colors.text, 1, Qt::DashLine));
        // Under the end of the line, which for a cone is the inside of it.
        const QPointF end = drawing.at(values.back().x(), table_.toScale ? 0 : values.back().y());
        const QString text = QString::fromStdString(mark.label);
        const bool fitsLeft = end.x() - drawing.box.left() > drawing.painter.fontMetrics().horizontalAdvance(text) + 3;
        drawing.label(text, end + QPointF(fitsLeft ? -3 : 3, 0),
                      (fitsLeft ? Qt::AlignRight : Qt::AlignLeft) | (table_.toScale ? Qt::AlignBottom : Qt::AlignTop),
                      drawing.colors.text);
    }

    Table table_;
    PlotUse use_;
    std::array<PlotAxis, 2> bins_;
    std::vector<double> cells_;
    QImage image_;
    std::shared_ptr<const Legend> legend_;
};

/// Widens whichever axis has room to spare.
void keepToScale(PlotArea& area) {
    const auto sizeOf = [](const PlotAxis& axis) { return axis.range.high - axis.range.low; };
    const double perPixel = std::max(sizeOf(area.x) / area.box.width(), sizeOf(area.y) / area.box.height());
    for (const auto& [range, pixels] : {std::pair(&area.x.range, area.box.width()), {&area.y.range, area.box.height()}})
        *range = {range->at(0.5) - perPixel * pixels / 2, range->at(0.5) + perPixel * pixels / 2};
}

}  // namespace

Figure figureOf(Table table, const PlotColors& colors, PlotUse use) {
    Figure figure{.colors = colors,
                  .fontPixels = use == PlotUse::Saved ? 16 : 11,
                  .hasAxes = table.rows() > 0 || (table.drawn == Table::Drawn::Points && !table.marks.empty())};
    if (use == PlotUse::Saved) {
        figure.above = QString("<span style='font-size:20px'>%1</span>").arg(escaped(table.title));
        figure.below = escaped(table.note);
    }
    if (!figure.hasAxes) return figure;
    if (table.toScale) figure.fit = keepToScale;
    const auto art = std::make_shared<TableArt>(std::move(table), use);
    art->setAxes(figure);
    figure.draw = [art](Drawing& drawing) { art->draw(drawing); };
    return figure;
}

}  // namespace larmor
