#pragma once

#include <qcustomplot.h>

#include "diagnostics/table.h"
#include "plots/plot_style.h"

namespace larmor {

/// The plot of one diagnostic.
class TablePlot : public QCustomPlot {
public:
    enum class Use { Live, Inset, Saved };  ///< a saved plot has larger type, and its title and note

    TablePlot(PlotColors colors, Use use);

    void present(const Table& table);

private:
    /// Labels and spans an axis for some columns. Returns the factor from their values to the axis's.
    double fit(QCPAxis& axis, const Table& table, std::size_t first, std::size_t end, const std::string& label,
               double margin);
    /// The same, from edge to edge of a column's bins.
    double fitBins(QCPAxis& axis, const Table& table, std::size_t column);
    void keepToScale();

    void addLines(const Table& table);
    void addHistogram(const Table& table);
    void addDensity(const Table& table);
    void addPoints(const Table& table);
    void addMark(const TableMark& mark);
    void removeColorScale();

    struct Fitted {
        double factor = 1;
        QCPRange range;  ///< in the table's units
    };

    std::array<Fitted, 2> fitted_;
    bool toScale_ = false;
    PlotColors colors_;
    Use use_;
    int fontPixels_;
    QCPColorScale* colorScale_ = nullptr;
};

}  // namespace larmor
