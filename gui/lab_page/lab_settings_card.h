#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "lab/lab.h"

namespace larmor {

/// Each study's sizes and launch, and what to measure on.
class LabSettingsCard : public QWidget {
public:
    explicit LabSettingsCard(const LaunchSettings& launch);

    /// Shows that study's boxes. The others keep what was typed into them.
    void choose(const lab::Study& study);

    /// Throws an InputError if a box does not hold a whole number.
    lab::Assignment assignmentOf(const lab::Study& study) const;
    lab::LabSettings settings() const;

private:
    struct Box {
        const lab::Study* study;
        const lab::Knob* knob;
        QLineEdit* edit;
    };

    void enableGpuBoxes();

    QFormLayout* form_;
    std::vector<Box> boxes_;
    QComboBox* device_;
    QSpinBox* threads_;
    QCheckBox* flush_ = new QCheckBox("Flush L2 before each run");
};

}  // namespace larmor
