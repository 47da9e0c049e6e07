#include "panels/transport_bar.h"

#include "panels/key_rows.h"

namespace larmor {

TransportBar::TransportBar(Document& document) : document_(document) {
    setObjectName("transport");
    buttons_->setIconSize({18, 18});
    buttons_->setToolButtonStyle(Qt::ToolButtonIconOnly);
    buttons_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    time_->setObjectName("transport.time");
    time_->setProperty("role", "heading");
    time_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // so that its digits lay nothing out again
    time_->setMinimumWidth(100);
    setLayout(row({buttons_, time_}, 1));
    layout()->setContentsMargins(0, 0, 10, 0);
    connect(&document, &Document::reloaded, this, &TransportBar::rebuild);
    rebuild();
}

/// Or the buttons would fold away into a menu.
void TransportBar::resizeEvent(QResizeEvent* /*event*/) {
    constexpr int roomForWords = 760;
    buttons_->setToolButtonStyle(width() < roomForWords ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
}

void TransportBar::rebuild() {
    if (pace_ != nullptr) {
        // One of the old widgets may be in the middle of the signal that led here.
        pace_->setParent(nullptr);
        pace_->deleteLater();
    }
    layout()->addWidget(pace_ = new QWidget);
    auto* line = new QHBoxLayout(pace_);
    line->setContentsMargins({});
    slider_ = nullptr;
    usualSpeed_ = 0;
    const Count fixed = document_.scene().view.stepsPerFrame;
    if (fixed > 0) {
        auto* steps = qobject_cast<QSpinBox*>(controlFor(document_, "view.steps_per_frame"));
        steps->setMinimum(1);
        line->addWidget(note("Speed"));
        line->addWidget(steps);
    } else {
        addSpeed(*line);
    }
    QComboBox* mode =
        choiceBox("view.playback", {"a second", "steps a frame"}, int(fixed > 0), [this, fixed](int chosen) {
            if (chosen == int(fixed > 0)) return;
            const Count steps = chosen == 0 ? 0 : Count(std::clamp(stepsPerFrame_, 1.0, double(stepsPerFrameLimit)));
            document_.edit([&](Scene& scene) { scene.view.stepsPerFrame = steps; }, Rebuild::Yes);
        });
    mode->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    line->addWidget(mode);
}

void TransportBar::addSpeed(QHBoxLayout& line) {
    EntryRow* box = entryRowFor(document_, "view.speed");
    auto* error = new ErrorLabel;
    box->setFixedWidth(80);
    box->moveErrorTo(error);
    slider_ = new RealSlider("view.speed.slider", [this, box](double value) {
        box->enter(withPrefix(value, document_.model().normalized ? "" : "s"));
    });
    slider_->setToolTip("Slow motion to the left");
    slider_->setEnabled(false);
    slider_->setMinimumWidth(60);
    slider_->setMaximumWidth(180);
    slider_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    speed_ = note();
    speed_->setWordWrap(false);
    for (QWidget* widget : std::initializer_list<QWidget*>{error, note("Speed"), slider_, box, speed_})
        line.addWidget(widget);
}

void TransportBar::present(const EngineStatus& status) {
    time_->setText(QString::fromStdString("t = " + status.timeText(status.time)));
    time_->setToolTip(QString::fromStdString(counted(status.step, "step") + " of " + status.timeText(status.dt)));
    stepsPerFrame_ = status.playbackSpeed / std::abs(status.dt) / 60;
    if (status.revision != document_.revision() || slider_ == nullptr || slider_->isSliderDown()) return;
    if (usualSpeed_ == 0 || !document_.model().view.speed) usualSpeed_ = status.playbackSpeed;
    speed_->setText(document_.model().view.speed || status.particles == 0
                        ? ""
                        : QString::fromStdString("= " + status.timeText(status.playbackSpeed)));
    slider_->setEnabled(true);
    slider_->present(status.playbackSpeed, usualSpeed_ / 1000, usualSpeed_ * 100, true);
}

}  // namespace larmor
