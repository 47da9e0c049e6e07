#pragma once

#include "panels/entry_row.h"

namespace larmor {

/// A name, a slider and a box for one entry of the scene.
class SliderRow : public QWidget {
public:
    /// An empty end is chosen from the value. `last` follows the box.
    SliderRow(Document& document, const std::string& key, const QString& label, EntryRow::Access access,
              const Entry& min, const Entry& max, QWidget* last = nullptr);

    ErrorLabel& error() { return *error_; }

private:
    /// Nothing while the entry is a formula of the parameters, which a slider would overwrite.
    std::optional<double> value() const;
    Entry entry() const;
    void presentValue();
    void slideTo(double value);

    Document& document_;
    int layout_;
    EntryRow::Access access_;
    EntryRow* box_;
    RealSlider* slider_;
    ErrorLabel* error_ = new ErrorLabel;
    std::string rangeKey_;  ///< among the document's
    Interval range_;
};

/// Gives the names of a card's rows one width.
void alignNames(const QFormLayout& card);

}  // namespace larmor
