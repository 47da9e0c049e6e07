#pragma once

#include "engine/engine_status.h"
#include "panels/entry_row.h"

namespace larmor {

/// The scene's parameters, and the number of its particles.
class SlidersPanel : public Panel {
public:
    explicit SlidersPanel(Document& document);

    void present(const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;
    QWidget* parameterRow(std::size_t index);
    void addCount(QFormLayout& card);
    void setTotal(Count total);
    void presentCount();

    Count capacity_ = 1;
    std::vector<Count> weights_;  ///< remembered, or a total of 1 would lose the proportions
    std::vector<Count> presented_;
    bool settingTotal_ = false;
    QLineEdit* total_ = nullptr;
    RealSlider* slider_ = nullptr;
    ErrorLabel* countError_ = nullptr;
};

}  // namespace larmor
