#pragma once

#include <QLabel>
#include <QPlainTextEdit>

#include "lab/sheet.h"

namespace larmor {

/// One row's code, and what the compiler and the device made of it.
class SourceView : public QWidget {
public:
    SourceView();

    void present(const lab::Study& study, const lab::Sheet::Line& line);
    void clear();
    bool hasHandout() const { return variant_ != nullptr && study_->hasHandouts(); }

    /// Asks for a name, and saves a stand-alone program. Throws if it cannot.
    QString save();

private:
    QLabel* facts_ = new QLabel;
    QPlainTextEdit* code_ = new QPlainTextEdit;
    const lab::Study* study_ = nullptr;
    const lab::Variant* variant_ = nullptr;
    lab::Row row_;
};

}  // namespace larmor
