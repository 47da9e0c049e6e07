#include "plots/chart_view.h"

#include <QBuffer>
#include <QPdfWriter>

#include "plots/chart_plot.h"
#include "scene_files.h"
#include "support/output_file.h"

namespace larmor {
namespace {

/// Below this, labels would run into one another.
QSize leastSizeOf(const lab::Chart& chart) {
    int height = 150 + 32 * int(chart.accesses.size()) + 6 * int(chart.categories.size());
    for (const lab::Series& series : chart.series)
        height += chart.kind == lab::ChartKind::Bars ? 11 * int(series.points.size()) : 0;
    return {600, std::clamp(height, 330, 4000)};
}

/// The shape of a slide, whatever the window's, unless the chart needs more.
QSize savedSizeOf(const lab::Chart& chart) {
    return leastSizeOf(chart).expandedTo({960, 540});
}

void savePdf(const lab::Chart& chart, const std::string& path) {
    const QSize savedSize = savedSizeOf(chart);
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&bytes);
    pdf.setTitle(QString::fromStdString(chart.title));
    pdf.setResolution(72);
    pdf.setPageSize(QPageSize(savedSize, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QCPPainter painter(&pdf);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    ChartPlot(chart, PlotColors::paper(), savedSize).toPainter(&painter, savedSize.width(), savedSize.height());
    painter.end();
    saveWholeFile(path, {bytes.data().constData(), std::size_t(bytes.size())});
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

void ChartView::save(const QString& suggestedStem) {
    const QString name = QString::fromStdString(chart_->name).toLower().replace(' ', '-');
    const QString path = askWhereToSave(this, "Save the plot", suggestedStem + "-" + name + ".png", {"png", "pdf"});
    if (path.isEmpty()) return;
    if (path.endsWith(".pdf", Qt::CaseInsensitive)) return savePdf(*chart_, path.toStdString());
    if (!path.endsWith(".png", Qt::CaseInsensitive))
        throw InputError({path.toStdString()}, "the name must end in .png or .pdf");
    const QSize savedSize = savedSizeOf(*chart_);
    ChartPlot plot(*chart_, PlotColors::screen(), savedSize);
    savePicture(plot.toPixmap(savedSize.width(), savedSize.height(), 2).toImage(), path.toStdString());
}

}  // namespace larmor
