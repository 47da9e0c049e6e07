// What every chart has. The bars and the lines are in files of their own.
#include "plots/chart_plot.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>
#include <set>

#include "plots/sector_picture.h"
#include "widgets/controls.h"

namespace larmor {
namespace {

constexpr int sideMargin = 14;

/// Rich text that wraps, which QCustomPlot's own text and legend do not.
class Caption : public QCPLayoutElement {
public:
    Caption(QCustomPlot* plot, const QString& html, const QColor& color) : QCPLayoutElement(plot), color_(color) {
        text_.setDefaultFont(fontOf(12));
        text_.setDocumentMargin(0);
        text_.setHtml(html);
        text_.setTextWidth(plot->width() - 2 * sideMargin);
        setMinimumSize(0, height());
        setMaximumSize(QWIDGETSIZE_MAX, height());
    }

    int height() const { return int(text_.size().height()) + 10; }

private:
    void draw(QCPPainter* painter) override {
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, color_);
        painter->translate(rect().topLeft() + QPoint(sideMargin, 5));
        text_.documentLayout()->draw(painter, context);
    }

    QTextDocument text_;
    QColor color_;
};

}  // namespace

ChartPlot::ChartPlot(const lab::Chart& chart, PlotColors colors, QSize size, QWidget* parent)
    : QCustomPlot(parent), chart_(chart), colors_(std::move(colors)) {
    resize(size);
    stylePlot(*this, colors_, 12);
    for (const lab::Series& series : chart.series) {
        if (std::ranges::count(distinct_, series.name, &lab::Series::name) == 0) distinct_.push_back(&series);
    }
    // The GPU takes the first colour, as it does in the timing plot.
    std::ranges::stable_sort(distinct_, {}, [](const lab::Series* series) {
        return series->reported ? 2 : int(series->name.find("CPU") != std::string::npos);
    });
    axisRect()->setMinimumMargins({sideMargin, 8, 2 * sideMargin, 8});
    yAxis->setPadding(sideMargin);
    addCaptions();
    switch (chart.kind) {
        case lab::ChartKind::Bars: addBars(); break;
        case lab::ChartKind::Sectors: new SectorPicture(this, chart.accesses, colors_); break;
        default: addLines();
    }
}

void ChartPlot::addCaptions() {
    const QString title =
        QString("<span style='font-size:15px; font-weight:bold'>%1</span> &nbsp; <span style='color:%2'>%3</span>")
            .arg(escaped(chart_.title), colors_.quietText.name(), escaped(chart_.size).replace(' ', "&nbsp;"));
    auto* top = new Caption(this, title + legend(), colors_.text);
    auto* bottom = new Caption(this, footer(), colors_.quietText);
    plotLayout()->setMargins({0, 6, 0, 2});
    plotLayout()->setRowSpacing(0);
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, top);
    plotLayout()->addElement(2, 0, bottom);
    plotHeight_ = height() - top->height() - bottom->height();
}

QColor ChartPlot::colorOf(const lab::Series& series) const {
    if (series.reported) return colors_.line.lighter(140);
    return colors_.series[(std::ranges::find(distinct_, series.name, &lab::Series::name) - distinct_.begin()) %
                          colors_.series.size()];
}

QString ChartPlot::legend() const {
    if (distinct_.size() < 2) return {};
    QStringList entries;
    for (const lab::Series* series : distinct_) {
        entries << QString("<span style='color:%1'>■</span>&nbsp;%2")
                       .arg(colorOf(*series).name(), escaped(series->name).replace(' ', "&nbsp;"));
    }
    return "<p style='margin-top:5px; margin-bottom:0'>" + entries.join("&nbsp;&nbsp;&nbsp; ") + "</p>";
}

QString ChartPlot::footer() const {
    QStringList sentences;
    if (!chart_.note.empty()) sentences << escaped(chart_.note);
    if (chart_.kind == lab::ChartKind::Bars) {
        std::set<std::string> baselines;
        for (const lab::Series& series : chart_.series) {
            for (const lab::Point& point : series.points) {
                if (point.row->speedUp > 0 && !series.reported) baselines.insert(point.row->baseline);
            }
        }
        sentences << "Error bars span the quartiles.";
        if (!baselines.empty())
            sentences << "× is the speed-up over " +
                             (baselines.size() == 1 ? "“" + escaped(*baselines.begin()) + "”" : "the CPU") +
                             " on the same machine.";
    }
    const QStringList styles =
        chart_.kind == lab::ChartKind::Bars
            ? QStringList{"solid", "hatched", "crossed", "dotted"}
            : QStringList{"solid, discs", "dashed, rings", "dotted, squares", "dash-dotted, diamonds"};
    for (int i = 0; i < std::ssize(chart_.machines); ++i) {
        if (chart_.machines[i].empty()) continue;
        sentences << escaped(chart_.machines[i]) +
                         (chart_.machines.size() > 1 ? " (" + styles[i % styles.size()] + ")." : ".");
    }
    return sentences.join(' ');
}

QCPItemText* ChartPlot::addLabel(const QString& text, QPointF place, Qt::Alignment alignment, const QColor& color) {
    auto* label = new QCPItemText(this);
    label->position->setCoords(place);
    label->setPositionAlignment(alignment);
    label->setPadding({6, 0, 6, 0});
    label->setText(text);
    label->setFont(fontOf(12));
    label->setColor(color);
    label->setClipToAxisRect(false);
    return label;
}

void ChartPlot::addErrorBars(QCPAbstractPlottable* plottable, const std::map<double, lab::Point>& points,
                             const QColor& color) {
    auto* errors = new QCPErrorBars(plottable->keyAxis(), plottable->valueAxis());
    errors->setDataPlottable(plottable);
    errors->setPen(QPen(color));
    errors->setSymbolGap(0);
    errors->setWhiskerWidth(6);
    errors->setSelectable(QCP::stNone);
    for (const auto& [key, point] : points) errors->addData(point.value - point.low, point.high - point.value);
    points_[plottable] = points;
}

const lab::Row* ChartPlot::rowAt(QCPAbstractPlottable* plottable, int index) const {
    const auto points = points_.find(plottable);
    return points == points_.end() || index >= std::ssize(points->second)
               ? nullptr
               : std::next(points->second.begin(), index)->second.row;
}

}  // namespace larmor
