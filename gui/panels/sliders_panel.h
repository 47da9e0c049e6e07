#pragma once

#include "engine/engine_status.h"
#include "panels/entry_row.h"

namespace larmor {

/// The scene's parameters, and the number of its particles.
class SlidersPanel : public Panel {
public:
    /// `resized` is called when the rows need another height.
    SlidersPanel(Document& document, std::function<void()> resized);

    void present(const EngineStatus& status);

protected:
    bool event(QEvent* event) override;

private:
    void build(QVBoxLayout& column) override;
    QWidget* parameterRow(std::size_t index);
    void addCount(QFormLayout& card);
    void setTotal(Count total);
    void presentCount();

    std::function<void()> resized_;
    int needed_ = 0;
    Count capacity_ = 1;
    std::vector<Count> weights_;  ///< remembered, or a total of 1 would lose the proportions
    std::vector<Count> presented_;
    bool settingTotal_ = false;
    QLineEdit* total_ = nullptr;
    RealSlider* slider_ = nullptr;
    ErrorLabel* countError_ = nullptr;
};

}  // namespace larmor
