#pragma once

#include <QCheckBox>

#include "engine/engine.h"
#include "panels/panel.h"

namespace larmor {

class PlotView;

/// The particle that was clicked.
class InspectorPanel : public Panel {
public:
    InspectorPanel(Document& document, Engine& engine);

    void present(const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;
    void saveOrbit();

    Engine& engine_;
    Observable plotted_ = Observable::Energy;
    QLabel* hint_ = nullptr;
    QWidget* details_ = nullptr;
    QLabel* title_ = nullptr;
    QLabel* saved_ = nullptr;
    QCheckBox* follow_ = nullptr;
    PlotView* plot_ = nullptr;
    std::vector<QLabel*> values_;
};

}  // namespace larmor
