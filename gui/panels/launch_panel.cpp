#include "panels/launch_panel.h"

#include <fmt/core.h>

#include <QCheckBox>
#include <QStandardItemModel>

#include "cpu/host.h"
#include "cuda/cuda_backend.h"
#include "support/text.h"

namespace larmor {
namespace {

QSpinBox* spinBox(const QString& name, int least, int most, int value, const std::function<void(int)>& changed) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    QObject::connect(box, &QSpinBox::valueChanged, changed);
    return box;
}

}  // namespace

LaunchPanel::LaunchPanel(Document& document) : Panel(document) {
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
    const CudaStatus& cuda = cudaStatus();
    std::vector<std::string> names{"CPU: " + cpuName()};
    for (const CudaDevice& device : cuda.devices)
        names.push_back(fmt::format("CUDA {}: {}", names.size() - 1,
                                    device.name.substr(device.name.starts_with("NVIDIA ") ? 7 : 0)));
    if (cuda.devices.empty()) names.push_back("CUDA: " + cuda.whyUnavailable);
    backend_ = choiceBox("launch.backend", names, 0, [this](int chosen) {
        if (status_ && chosen == (status_->cuda ? 1 + status_->launch.device : 0)) return;
        document().editLaunch([&](LaunchSettings& launch) {
            launch.backend = chosen == 0 ? BackendChoice::Cpu : BackendChoice::Cuda;
            launch.device = std::max(0, chosen - 1);
        });
    });
    for (int i = 1; i < backend_->count(); ++i) {
        qobject_cast<QStandardItemModel*>(backend_->model())->item(i)->setEnabled(cuda.available());
    }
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

    auto* dt = new EntryRow(document(), "run.dt", [](Scene& scene) { return std::span(&scene.run.dt, 1); });
    dt->setToolTip("A time, or auto: a tenth of a radian in the strongest field that particles reach");
    dt->moveErrorTo(error);
    dt_ = note();
    dt_->setWordWrap(false);
    dt_->setMinimumWidth(relativistic->sizeHint().width());
    card.addRow("Step, dt", row({dt, dt_}, 0));
    card.addRow(error);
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
        card.addRow("Steps", spinBox("view.steps_per_frame", 1, stepsPerFrameLimit, int(fixed), [this](int steps) {
                        document().edit([&](Scene& scene) { scene.view.stepsPerFrame = steps; });
                    }));
        return;
    }
    auto* speed = new EntryRow(document(), "view.speed", [](Scene& scene) { return std::span(&scene.view.speed, 1); });
    auto* error = new ErrorLabel;
    speed->setFixedWidth(90);
    speed->setToolTip("The simulated time that passes in a second, or auto");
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
    QSpinBox* threads = launchBox("threads", 0, cpuCores(), [](LaunchSettings& s) -> int& { return s.shape.threads; });
    threads->setSpecialValueText(QString("all %1").arg(cpuCores()));
    kernel_ = note();
    kernel_->setObjectName("launch.kernel");
    card.addRow("Steps a launch", steps);
    card.addRow("Threads a block", blockSize_);
    card.addRow("Blocks a multiprocessor", blocks_);
    card.addRow("CPU threads", threads);
    card.addRow(kernel_);
}

void LaunchPanel::present(const EngineStatus& status) {
    status_ = status;
    if (status.revision != document().revision()) return;
    backend_->setCurrentIndex(status.cuda ? 1 + status.launch.device : 0);
    const bool automatic = document().scene().run.precision == Precision::Auto;
    precision_->setItemText(0, !automatic ? "auto" : status.float64 ? "auto: float64" : "auto: float32");
    dt_->setText(document().model().dt
                     ? ""
                     : QString::fromStdString("= " + withPrefix(status.dt, status.normalized ? "" : "s")));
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
