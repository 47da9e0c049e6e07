#pragma once

#include <QLabel>
#include <QProgressBar>

#include "engine/engine_status.h"
#include "plots/plot_view.h"
#include "support/stopwatch.h"

namespace larmor {

/// Pushes a second, live and for the baseline, and where a frame's time goes.
class TimingPanel : public QWidget {
public:
    TimingPanel();

    /// Takes in one frame.
    void record(const EngineStatus& status);

    /// Plots the frames since the last call as one point.
    void refresh();

    /// The pushes a second of late; 0 until that is known.
    double rate() const;

private:
    struct Totals {
        int frames = 0;
        double pushes = 0;
        double pushSeconds = 0;
        double drawSeconds = 0;
    };

    void plot();
    void describe();

    QLabel* speedUp_ = new QLabel("Measuring…");
    QLabel* liveLegend_ = new QLabel;
    QLabel* baselineLegend_ = new QLabel;
    QLabel* method_;
    PlotView* plot_ = new PlotView;
    std::array<QList<QPointF>, 2> rates_;  ///< against the time: live, and of the baseline
    QProgressBar* split_ = new QProgressBar;
    QLabel* pushTime_ = new QLabel;
    QLabel* drawTime_ = new QLabel;
    EngineStatus latest_;
    Totals totals_;
    Stopwatch clock_;
};

}  // namespace larmor
