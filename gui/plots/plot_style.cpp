#include "plots/plot_style.h"

#include <qcustomplot.h>

#include "support/text.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

template <class Ticker>
class PrefixTicker : public Ticker {
public:
    explicit PrefixTicker(std::string unit) : unit_(std::move(unit)) {}

private:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return tick == 0 ? "0" : prefixed(tick, unit_);
    }

    std::string unit_;
};

/// Adds ticks at 2 and 5 where decades alone would be too few to read a value from.
class LogTicker : public QCPAxisTickerLog {
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        QVector<double> decades = QCPAxisTickerLog::createTickVector(step, range);
        if (range.upper / range.lower > 500) return decades;
        QVector<double> ticks;
        for (const double decade : decades) ticks << decade << 2 * decade << 5 * decade;
        return ticks;
    }

    int getSubTickCount(double /*step*/) override { return 0; }
};

}  // namespace

PlotColors PlotColors::screen() {
    return theme::light ? paper() : night();
}

PlotColors PlotColors::night() {
    return {0x0e1018,
            0x212532,
            0x3a4053,
            0xe0e5ef,
            0x969fb4,
            0xff8078,
            {0x60a5fa, 0xf59e42, 0x3ecfa0, 0xe58fc0, 0xf0e060, 0xb0a0ff, 0xf0f0f0, 0xd96b4a, 0x7fe0f0}};
}

PlotColors PlotColors::paper() {
    return {Qt::white,
            0xe6e8ee,
            0x9098a8,
            0x161922,
            0x505868,
            0xc02020,
            {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x8a8000, 0x6a50c0, 0x202020, 0xd55e00, 0x56b4e9}};
}

void styleAxis(QCPAxis& axis, const PlotColors& colors, int fontPixels) {
    axis.setBasePen(QPen(colors.line));
    axis.setTickPen(QPen(colors.line));
    axis.setSubTickPen(QPen(colors.line));
    axis.grid()->setPen(QPen(colors.grid));
    axis.grid()->setZeroLinePen(Qt::NoPen);
    axis.setTickLabelColor(colors.quietText);
    axis.setLabelColor(colors.quietText);
    axis.setTickLabelFont(fontOf(fontPixels));
    axis.setLabelFont(fontOf(fontPixels));
    axis.setLabelPadding(2);
}

void stylePlot(QCustomPlot& plot, const PlotColors& colors, int fontPixels) {
    plot.setBackground(colors.background);
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) styleAxis(*axis, colors, fontPixels);
}

void setScale(QCPAxis& axis, bool logarithmic, const std::string& unit) {
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (logarithmic) {
        axis.setTicker(QSharedPointer<PrefixTicker<LogTicker>>::create(unit));
    } else {
        axis.setTicker(QSharedPointer<PrefixTicker<QCPAxisTicker>>::create(unit));
    }
}

QString prefixed(double value, const std::string& unit) {
    return QString::fromStdString(withPrefix(value, unit.empty() && value >= 1 ? " " : unit)).trimmed();
}

QFont fontOf(int pixels) {
    QFont font = QApplication::font();
    font.setPixelSize(pixels);
    return font;
}

}  // namespace larmor
