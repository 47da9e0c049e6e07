#pragma once

#include <QSpinBox>

#include "engine/engine_status.h"
#include "panels/entry_row.h"

namespace larmor {

/// Where the scene runs, and the shape of a launch.
class LaunchPanel : public Panel {
public:
    LaunchPanel(Document& document, std::function<void()> tune);

    void present(const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;
    void addBackend(QFormLayout& card);
    void addShape(QFormLayout& card);
    QSpinBox* launchBox(const QString& name, int least, int most, const std::function<int&(LaunchSettings&)>& setting);

    std::function<void()> tune_;
    std::optional<EngineStatus> status_;
    QComboBox* backend_ = nullptr;
    QSpinBox* blockSize_ = nullptr;
    QSpinBox* blocks_ = nullptr;
    QLabel* kernel_ = nullptr;
};

}  // namespace larmor
