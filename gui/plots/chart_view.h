#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "lab/chart.h"

namespace larmor {

/// Shows one chart at a time.
class ChartView : public QWidget {
    Q_OBJECT

public:
    /// The rows that the chart points to must last until the next call.
    void present(const lab::Chart& chart);
    void clear();
    const std::optional<lab::Chart>& chart() const { return chart_; }

    /// Asks for a name, and saves a PNG in the window's colours or a PDF on white. Throws if it cannot.
    /// Returns the path, unless the user cancels.
    QString save(const QString& suggestedStem);

Q_SIGNALS:
    void rowClicked(const larmor::lab::Row* row);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void redraw();

    std::optional<lab::Chart> chart_;
    std::unique_ptr<QWidget> plot_;
};

}  // namespace larmor
