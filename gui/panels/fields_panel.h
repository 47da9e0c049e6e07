#pragma once

#include "panels/panel.h"

namespace larmor {

/// The parameters and the fields. Changes act on the running particles.
class FieldsPanel : public Panel {
public:
    explicit FieldsPanel(Document& document);

private:
    void build(QVBoxLayout& column) override;
    void addParameters(QVBoxLayout& column);
    void addField(QVBoxLayout& column, std::size_t index);
};

}  // namespace larmor
