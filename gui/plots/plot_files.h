#pragma once

#include "plots/figure.h"

namespace larmor {

/// The shape of a slide.
constexpr QSize savedPlotSize(960, 540);

inline const QStringList plotSuffixes{"png", "pdf", "svg"};

/// Saves a PNG in the window's colours, or a PDF or an SVG on white, as the name's suffix says. Throws if it cannot.
void savePlot(const QString& path, QSize size, const std::function<Figure(const PlotColors&)>& make);

}  // namespace larmor
