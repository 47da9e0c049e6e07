#pragma once

#include "engine/engine_status.h"
#include "panels/panel.h"

namespace larmor {

/// The scene's measures beside their theory, and what to watch and try.
class GuidePanel : public Panel {
public:
    explicit GuidePanel(Document& document);

    void present(const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;

    std::vector<std::pair<QLabel*, QLabel*>> values_;  ///< measured, and theory
    std::string guide_;
    QLabel* sample_ = nullptr;
    QLabel* stale_ = nullptr;
    int generation_ = -1;
    std::pair<std::vector<Parameter>, std::vector<Field>> atLaunch_;
};

}  // namespace larmor
