#pragma once

#include "diagnostics/table.h"
#include "plots/figure.h"

namespace larmor {

enum class PlotUse { Live, Inset, Saved };  ///< a saved plot has larger type, and its title and note

/// The plot of one diagnostic. Its axes are in the table's own units.
Figure figureOf(Table table, const PlotColors& colors, PlotUse use);

}  // namespace larmor
