#pragma once

#include "panels/entry_row.h"

namespace larmor {

/// A parameter's name, its value and its slider.
class ParameterRow : public QWidget {
public:
    ParameterRow(Document& document, std::size_t index);

private:
    void presentValue();
    void slideTo(double value);

    Document& document_;
    int layout_;
    std::size_t index_;
    EntryRow* box_;
    RealSlider* slider_;
    double low_ = 0;
    double high_ = 0;
};

}  // namespace larmor
