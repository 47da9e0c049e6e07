#pragma once

#include <optional>

#include "lab/chart.h"
#include "plots/plot_view.h"

namespace larmor {

/// Shows one chart at a time.
class ChartView : public PlotView {
    Q_OBJECT

public:
    ChartView();

    /// The rows that the chart points to must last until the next call.
    void present(const lab::Chart& chart);
    void clear();
    const std::optional<lab::Chart>& chart() const { return chart_; }

    /// Asks for a name, and saves a PNG in the window's colours or a PDF or an SVG on white. Throws if it cannot.
    /// Returns the path, unless the user cancels.
    QString save(const QString& suggestedStem);

Q_SIGNALS:
    void rowClicked(const larmor::lab::Row* row);

private:
    std::optional<lab::Chart> chart_;
};

}  // namespace larmor
