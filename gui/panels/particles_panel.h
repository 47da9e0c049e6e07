#pragma once

#include "engine/engine_status.h"
#include "panels/entry_row.h"
#include "scene/forms.h"

namespace larmor {

/// The count and the sources. An edit launches the particles afresh.
class ParticlesPanel : public Panel {
public:
    explicit ParticlesPanel(Document& document);

    void present(const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;
    void addCount(QVBoxLayout& column);
    void addSourceChooser(QVBoxLayout& column);
    void addSpecies(QFormLayout& card);
    void addFile(QFormLayout& card);
    void addSourcesFromFile(ErrorLabel& error);
    /// Turns to the first of them, unless the edit fails.
    void addSources(const std::vector<Source>& sources, ErrorLabel& error);
    void addEmission(QFormLayout& card);
    void addForm(QVBoxLayout& column, const std::string& name, const FormFamily& family, Form Source::* member);

    void setTotal(Count total);
    void presentCount();
    std::string keyOf(const std::string& name) const;

    std::size_t source_ = 0;
    Count capacity_ = 1;
    std::vector<Count> weights_;  ///< remembered, or a total of 1 would lose the proportions
    std::vector<Count> presented_;
    bool settingTotal_ = false;
    QLineEdit* total_ = nullptr;
    RealSlider* slider_ = nullptr;
    ErrorLabel* countError_ = nullptr;
    EntryRow* sourceCount_ = nullptr;
};

}  // namespace larmor
