#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

#include "lab/sheet.h"

namespace larmor {

/// One row's code, and what the compiler and the device made of it. A copy can be edited, and another shown beside it.
class SourceView : public QWidget {
    Q_OBJECT

public:
    SourceView();

    void present(const lab::Study& study, const lab::Sheet::Line& line);
    void clear();
    bool canSave() const { return own_ || (variant_ != nullptr && study_->hasHandouts()); }
    void setBusy(bool busy) { run_->setEnabled(!busy); }

    /// Asks for a name, and saves the user's kernel or else a stand-alone program. Throws if it cannot.
    QString save();

Q_SIGNALS:
    void runClicked(const larmor::lab::OwnKernel& kernel);

private:
    void edit(const lab::OwnKernel& kernel);
    void markDifferences();

    QLabel* facts_ = new QLabel;
    QComboBox* beside_ = new QComboBox;
    QPushButton* copy_;
    QPushButton* run_;
    QPlainTextEdit* code_;
    QPlainTextEdit* other_;
    const lab::Study* study_ = nullptr;
    const lab::Variant* variant_ = nullptr;
    lab::Row row_;
    std::optional<lab::OwnKernel> own_;  ///< as it was when it was opened
    /// What has been typed into each kernel, by its name and its text when it was opened.
    std::map<std::string, QString> drafts_;
};

}  // namespace larmor
