#pragma once

#include "engine/engine_status.h"
#include "panels/field_card.h"

namespace larmor {

/// The keys of the selected thing.
class ThingPanel : public Panel {
public:
    explicit ThingPanel(Document& document);

    void present(const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;
    void addScene(QVBoxLayout& column);
    void addPlot(QFormLayout& card);

    Thing thing_;
    Unfolded unfolded_;
    QLabel* hits_ = nullptr;
};

}  // namespace larmor
