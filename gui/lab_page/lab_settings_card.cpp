#include "lab_page/lab_settings_card.h"

#include "lab/studies.h"
#include "simulation/launch_settings.h"
#include "support/text.h"
#include "widgets/controls.h"
#include "widgets/machine_boxes.h"

namespace larmor {

LabSettingsCard::LabSettingsCard(const LaunchSettings& launch) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    form_ = addCard(*column);
    for (const lab::Study* study : lab::allStudies()) {
        for (const lab::Knob& knob : study->knobs) {
            auto* edit = new QLineEdit;
            edit->setObjectName(QString::fromStdString("lab." + study->name + "." + knob.name));
            edit->setPlaceholderText(QString::fromStdString(knob.usualInWords()));
            edit->setToolTip(
                QString::fromStdString("From " + withSeparators(knob.least) + " to " + withSeparators(knob.limit) +
                                       (knob.takesMemory ? ". Left empty, it shrinks to the free memory" : "")));
            form_->addRow(QString::fromStdString(knob.label), edit);
            boxes_.push_back({study, &knob, edit});
        }
    }
    threads_ = threadsBox("lab.threads", 0, [](int /*threads*/) {});
    device_ = deviceBox("lab.device", "CPU alone", [this](int /*chosen*/) { enableGpuBoxes(); });
    const bool cuda = launch.backend != BackendChoice::Cpu && machineGpus().available();
    device_->setCurrentIndex(cuda ? 1 + launch.device : 0);
    device_->setToolTip(machineGpus().available() ? "The CPU rows are measured in any case"
                                                  : QString::fromStdString("No GPU: " + machineGpus().whyUnavailable));
    flush_->setObjectName("lab.flush");
    flush_->setToolTip("Otherwise data that fits in the GPU's cache stays there from run to run");
    enableGpuBoxes();
    form_->addRow("CPU threads", threads_);
    form_->addRow(device_);
    form_->addRow(flush_);
}

void LabSettingsCard::enableGpuBoxes() {
    const bool cuda = device_->currentIndex() > 0;
    flush_->setEnabled(cuda);
    for (const Box& box : boxes_) {
        for (QWidget* widget : {form_->labelForField(box.edit), static_cast<QWidget*>(box.edit)})
            widget->setEnabled(cuda || !box.knob->gpuOnly);
    }
}

void LabSettingsCard::choose(const lab::Study& study) {
    for (const Box& box : boxes_) form_->setRowVisible(box.edit, box.study == &study);
}

lab::Assignment LabSettingsCard::assignmentOf(const lab::Study& study) const {
    lab::Assignment assignment{&study};
    for (const Box& box : boxes_) {
        const std::string typed = box.edit->text().trimmed().toStdString();
        if (box.study != &study || typed.empty() || !box.edit->isEnabledTo(this)) continue;
        const Place place{.key = study.name + ": " + box.knob->label};
        assignment.knobs[box.knob->name] = countOf(typed, place, box.knob->least, box.knob->limit);
    }
    return assignment;
}

lab::LabSettings LabSettingsCard::settings() const {
    const int chosen = device_->currentIndex();
    return {chosen == 0 ? BackendChoice::Cpu : BackendChoice::Cuda,
            std::max(0, chosen - 1),
            threads_->value(),
            {.flushL2 = flush_->isChecked()}};
}

}  // namespace larmor
