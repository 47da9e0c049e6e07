#pragma once

#include <QLabel>
#include <QStatusBar>
#include <QToolButton>

#include "engine/engine_status.h"
#include "widgets/elided_label.h"

namespace larmor {

class StatusBar : public QStatusBar {
public:
    /// `showTiming` is called by a click on the rate.
    explicit StatusBar(const std::function<void()>& showTiming);

    void present(const EngineStatus& status, double framesPerSecond, double pushesPerSecond, bool playing);

    /// Shows the field at a point in place of the back end, or goes back to that.
    void presentField(const Model& model, const std::optional<Vec3d>& point, double time);

private:
    QLabel* backend_ = new ElidedLabel;
    QLabel* field_ = new ElidedLabel;
    QLabel* particles_ = new QLabel;
    QToolButton* rate_;
    QLabel* frames_ = new QLabel;
};

}  // namespace larmor
