#pragma once

#include "lab/chart.h"
#include "plots/figure.h"

namespace larmor {

/// One chart of the lab, with its title, legend and notes. The chart must outlive it. What is hovered over is owned by
/// a `lab::Row`.
Figure figureOf(const lab::Chart& chart, const PlotColors& colors);

// Each kind has a file of its own.
void addBars(Figure& figure, const lab::Chart& chart);
void addLines(Figure& figure, const lab::Chart& chart);
void drawSectors(Drawing& drawing, const std::vector<lab::WarpAccess>& accesses);

QColor colorOf(const lab::Series& series, const lab::Chart& chart, const PlotColors& colors);

}  // namespace larmor
