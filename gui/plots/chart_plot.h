#pragma once

#include <qcustomplot.h>

#include <map>

#include "lab/chart.h"
#include "plots/plot_style.h"

namespace larmor {

/// One chart of the lab, with its title, legend and notes, laid out for one size.
class ChartPlot : public QCustomPlot {
public:
    /// The chart must outlive this.
    ChartPlot(const lab::Chart& chart, PlotColors colors, QSize size, QWidget* parent = nullptr);

    /// The row behind a bar or a point; null if there is none.
    const lab::Row* rowAt(QCPAbstractPlottable* plottable, int index) const;

private:
    void addCaptions();
    QColor colorOf(const lab::Series& series) const;
    QString legend() const;
    QString footer() const;
    QCPItemText* addLabel(const QString& text, QPointF place, Qt::Alignment alignment, const QColor& color);
    void addErrorBars(QCPAbstractPlottable* plottable, const std::map<double, lab::Point>& points, const QColor& color);

    void addBars();
    void addBarSeries(const lab::Series& series, const std::map<double, lab::Point>& points, double start,
                      int fontPixels);
    void addLines();
    void addMarkers();
    void addRoofs();

    const lab::Chart& chart_;
    PlotColors colors_;
    std::vector<const lab::Series*> distinct_;  ///< one of each name, in the order of their colours
    int plotHeight_ = 0;                        ///< pixels left by the captions
    std::map<QCPAbstractPlottable*, std::map<double, lab::Point>> points_;
};

}  // namespace larmor
