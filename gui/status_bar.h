#pragma once

#include <QLabel>
#include <QStatusBar>

#include "engine/engine_status.h"

namespace larmor {

class StatusBar : public QStatusBar {
public:
    StatusBar();

    void present(const EngineStatus& status, double framesPerSecond, bool playing);

private:
    QLabel* backend_ = new QLabel;
    QLabel* particles_ = new QLabel;
    QLabel* time_ = new QLabel;
    QLabel* frames_ = new QLabel;
};

}  // namespace larmor
