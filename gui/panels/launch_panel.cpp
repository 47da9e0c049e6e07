#include "panels/launch_panel.h"

#include <fmt/format.h>

#include <QCheckBox>

#include "cpu/host.h"
#include "panels/key_rows.h"
#include "support/text.h"
#include "widgets/machine_boxes.h"

namespace larmor {

LaunchPanel::LaunchPanel(Document& document, std::function<void()> tune, std::function<void()> checkAccuracy)
    : Panel(document), tune_(std::move(tune)), checkAccuracy_(std::move(checkAccuracy)) {
    rebuild();
}

void LaunchPanel::build(QVBoxLayout& column) {
    QFormLayout* first = addCard(column);
    addBackend(*first);
    addIntegration(*first);
    addPlayback(*addCard(column));
    addShape(*addCard(column));
    usualSpeed_ = 0;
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

void LaunchPanel::addIntegration(QFormLayout& card) {
    precision_ = choiceBox("run.precision", precisionNames, int(document().scene().run.precision), [this](int chosen) {
        document().edit([&](Scene& scene) { scene.run.precision = Precision(chosen); });
    });
    auto* relativistic = new QCheckBox("Relativistic");
    relativistic->setObjectName("run.relativistic");
    relativistic->setChecked(document().model().relativistic);
    auto* error = new ErrorLabel;
    connect(relativistic, &QCheckBox::clicked, [this, relativistic, error](bool checked) {
        error->report(document().edit([&](Scene& scene) { scene.run.relativistic = checked; }));
        relativistic->setChecked(document().model().relativistic);
    });
    card.addRow("Precision", row({precision_, relativistic}, 0));

    EntryRow* dt = entryRowFor(document(), "run.dt");
    dt->moveErrorTo(error);
    dt_ = note();
    dt_->setWordWrap(false);
    dt_->setMinimumWidth(relativistic->sizeHint().width());
    card.addRow("Step, dt", row({dt, dt_}, 0));
    EntryRow* tolerance = entryRowFor(document(), "run.tolerance");
    tolerance->moveErrorTo(error);
    card.addRow("Tolerance", tolerance);
    card.addRow(error);

    auto* pusher = qobject_cast<QComboBox*>(controlFor(document(), "run.pusher"));
    for (int i = 0; i < pusher->count(); ++i) pusher->setItemText(i, QString::fromStdString(pusherLabels[i]));
    QPushButton* check =
        pushButton("run.check", "Check accuracy",
                   "Runs a sample again in float64 with far shorter steps, and says how far to believe the orbits",
                   checkAccuracy_);
    card.addRow("Pusher", row({pusher, check}, 0));
}

void LaunchPanel::addPlayback(QFormLayout& card) {
    const Count fixed = document().scene().view.stepsPerFrame;
    card.addRow("Playback",
                choiceBox("view.playback", {"simulated time a second", "fixed steps a frame"}, int(fixed > 0),
                          [this, fixed](int chosen) {
                              if (chosen == int(fixed > 0)) return;
                              const double present = status_ ? status_->playbackSpeed / std::abs(status_->dt) / 60 : 1;
                              const Count steps =
                                  chosen == 0 ? 0 : Count(std::clamp(present, 1.0, double(stepsPerFrameLimit)));
                              document().edit([&](Scene& scene) { scene.view.stepsPerFrame = steps; }, Rebuild::Yes);
                          }));
    speedSlider_ = nullptr;
    if (fixed > 0) {
        auto* steps = qobject_cast<QSpinBox*>(controlFor(document(), "view.steps_per_frame"));
        steps->setMinimum(1);
        card.addRow("Steps", steps);
        return;
    }
    auto* speed = entryRowFor(document(), "view.speed");
    auto* error = new ErrorLabel;
    speed->setFixedWidth(90);

    speed->moveErrorTo(error);
    speedSlider_ = new RealSlider("view.speed.slider", [this, speed](double value) {
        speed->enter(withPrefix(value, document().model().normalized ? "" : "s"));
    });
    speedSlider_->setToolTip("Slow motion to the left");
    speedSlider_->setEnabled(false);
    card.addRow("Speed", row({speedSlider_, speed}, 0));
    card.addRow(error);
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
    const bool automatic = document().scene().run.precision == Precision::Auto;
    precision_->setItemText(0, !automatic ? "auto" : status.float64 ? "auto: float64" : "auto: float32");
    dt_->setText(document().model().dt ? "" : QString::fromStdString("= " + status.timeText(status.dt)));
    if (usualSpeed_ == 0) usualSpeed_ = status.playbackSpeed;
    if (speedSlider_ != nullptr && !speedSlider_->isSliderDown()) {
        speedSlider_->setEnabled(true);
        speedSlider_->present(status.playbackSpeed, usualSpeed_ / 1000, usualSpeed_ * 100, true);
    }
    blockSize_->setEnabled(status.cuda);
    blocks_->setEnabled(status.cuda);
    const KernelInfo& kernel = status.kernel;
    kernel_->setText(QString::fromStdString(
        status.cuda ? fmt::format("Kernel: {} registers a thread, {} threads a block, {:.0f}% occupancy",
                                  kernel.registers, kernel.threads, 100 * kernel.occupancy)
                    : fmt::format("Kernel: {} on {}", simdLevel(), counted(kernel.threads, "thread"))));
}

}  // namespace larmor
