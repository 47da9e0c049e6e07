#include "panels/launch_panel.h"

#include <fmt/format.h>

#include "cpu/host.h"
#include "support/text.h"
#include "widgets/machine_boxes.h"

namespace larmor {

LaunchPanel::LaunchPanel(Document& document, std::function<void()> tune) : Panel(document), tune_(std::move(tune)) {
    rebuild();
}

void LaunchPanel::build(QVBoxLayout& column) {
    QFormLayout* card = addCard(column);
    addBackend(*card);
    addShape(*card);
    if (status_) present(*status_);
}

void LaunchPanel::addBackend(QFormLayout& card) {
    backend_ = deviceBox("launch.backend", "CPU: " + cpuName(), [this](int chosen) {
        if (status_ && chosen == (status_->cuda ? 1 + status_->launch.device : 0)) return;
        document().editLaunch([&](LaunchSettings& launch) {
            launch.backend = chosen == 0 ? BackendChoice::Cpu : BackendChoice::Cuda;
            launch.device = std::max(0, chosen - 1);
        });
    });
    card.addRow("Back end", backend_);
}

QSpinBox* LaunchPanel::launchBox(const QString& name, int least, int most,
                                 const std::function<int&(LaunchSettings&)>& setting) {
    LaunchSettings current = document().launch();
    return spinBox("launch." + name, least, most, setting(current), [this, setting](int value) {
        document().editLaunch([&](LaunchSettings& launch) { setting(launch) = value; });
    });
}

void LaunchPanel::addShape(QFormLayout& card) {
    QSpinBox* steps =
        launchBox("steps", 1, stepsPerLaunchLimit, [](LaunchSettings& s) -> int& { return s.stepsPerLaunch; });
    steps->setToolTip(
        "The most steps that a particle takes between being loaded and stored. At 1, memory sets the speed.");
    blockSize_ =
        launchBox("block_size", 1, blockSizeLimit, [](LaunchSettings& s) -> int& { return s.shape.blockSize; });
    blockSize_->setSingleStep(32);
    blocks_ = launchBox("blocks", 0, 4096, [](LaunchSettings& s) -> int& { return s.shape.blocksPerMultiprocessor; });
    blocks_->setSpecialValueText("as needed");
    blocks_->setToolTip("With a number, each thread loops over several particles");
    QSpinBox* threads = threadsBox("launch.threads", document().launch().shape.threads, [this](int value) {
        document().editLaunch([&](LaunchSettings& launch) { launch.shape.threads = value; });
    });
    QPushButton* tune =
        pushButton("launch.tune", "Tune", "Times this scene at each launch configuration, and applies the best", tune_);
    kernel_ = note();
    kernel_->setObjectName("launch.kernel");
    card.addRow("Steps a launch", steps);
    card.addRow("Threads a block", blockSize_);
    card.addRow("Blocks a multiprocessor", blocks_);
    card.addRow("CPU threads", threads);
    card.addRow(kernel_);
    card.addRow(tune);
}

void LaunchPanel::present(const EngineStatus& status) {
    status_ = status;
    if (status.revision != document().revision()) return;
    backend_->setCurrentIndex(status.cuda ? 1 + status.launch.device : 0);
    blockSize_->setEnabled(status.cuda);
    blocks_->setEnabled(status.cuda);
    const KernelInfo& kernel = status.kernel;
    kernel_->setText(QString::fromStdString(
        status.cuda ? fmt::format("Kernel: {} registers a thread, {} threads a block, {:.0f}% occupancy",
                                  kernel.registers, kernel.threads, 100 * kernel.occupancy)
                    : fmt::format("Kernel: {} on {}", simdLevel(), counted(kernel.threads, "thread"))));
}

}  // namespace larmor
