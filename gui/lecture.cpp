#include "lecture.h"

#include "panels/slider_row.h"
#include "plots/inset.h"
#include "scene/timeline.h"

namespace larmor {

Lecture::Lecture(Document& document, Engine& engine, Programme programme, QAction& play)
    : document_(document),
      engine_(engine),
      programme_(std::move(programme)),
      timeline_(new RealSlider("presented.time", [this](double share) { seek(share * latest_); })) {
    setObjectName("presented");
    setAttribute(Qt::WA_StyledBackground);
    page_->setObjectName("presented.page");
    timeline_->setToolTip("Drag to go back in time (Backspace)");
    clock_->setFixedWidth(150);
    auto* pause = new QToolButton;
    pause->setDefaultAction(&play);
    pause->setIconSize({26, 26});
    pause->setAutoRaise(true);
    QHBoxLayout* transport =
        row({pause, clock_, timeline_, smallButton("presented.slower", "slower", "([)", [this] { setPace(pace_ / 2); }),
             paceText_, smallButton("presented.faster", "faster", "(])", [this] { setPace(pace_ * 2); }), page_},
            2);
    transport->setSpacing(14);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(30, 4, 30, 6);
    column->addLayout(transport);
    addKeys();
    addSliders();
    setPace(1);
    sendExtras();
    connect(&document, &Document::requested, this, [this](const Request& request) {
        if (request.change < Change::Relaunch) return;
        launchedAt_ = request.revision;
        report_.reset();
        time_ = latest_ = 0;
    });
    connect(&document, &Document::reloaded, this, &Lecture::addSliders);
    connect(&document, &Document::edited, this, &Lecture::sendExtras);
}

void Lecture::addKeys() {
    constexpr double secondsBack = 2;
    const auto add = [this](const QList<QKeySequence>& keys, const std::function<void()>& pressed) {
        auto* action = new QAction(this);
        action->setShortcuts(keys);
        connect(action, &QAction::triggered, this, pressed);
        addAction(action);
    };
    add({Qt::Key_PageDown, Qt::Key_Right, Qt::Key_Down}, [this] { turnPage(1); });
    add({Qt::Key_PageUp, Qt::Key_Left, Qt::Key_Up}, [this] { turnPage(-1); });
    add({Qt::Key_BracketLeft}, [this] { setPace(pace_ / 2); });
    add({Qt::Key_BracketRight}, [this] { setPace(pace_ * 2); });
    add({Qt::Key_Backspace}, [this] { seek(time_ - secondsBack * pace_ * playbackSpeed_); });
}

void Lecture::addSliders() {
    if (sliders_ != nullptr) {
        // One of the old widgets may be in the middle of the signal that led here.
        sliders_->setParent(nullptr);
        sliders_->deleteLater();
    }
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, sliders_ = new QWidget);
    auto* grid = new QGridLayout(sliders_);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(40);
    const std::vector<Parameter>& parameters = document_.scene().parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        constexpr int columns = 4;
        const Parameter& parameter = parameters[i];
        if (!parameter.presented) continue;
        grid->addWidget(
            new SliderRow(
                document_, "presented." + parameter.name.text, QString::fromStdString(parameter.name.text),
                [i](Scene& scene) { return std::span(&scene.parameters[i].value, 1); }, parameter.min, parameter.max),
            grid->count() / columns, grid->count() % columns);
    }
    sliders_->setVisible(grid->count() > 0);
}

std::vector<Lecture::Stop> Lecture::stops() const {
    const Scene& scene = document_.scene();
    const ViewModel& view = document_.model().view;
    std::vector<Stop> all{{scene.view.show.contains(Annotation::Description) ? scene.description : ""}};
    for (std::size_t i = 0; i < scene.cameras.size(); ++i) all.push_back({scene.cameras[i].caption, view.cameras[i]});
    for (const KeyframeModel& keyframe : view.keyframes)
        all.push_back({captionAt(scene, view, keyframe.at), poseAt(view, keyframe.at), keyframe.at});
    return all;
}

void Lecture::turnPage(int direction) {
    if (const std::size_t next = stop_ + direction; next < stops().size()) return goTo(next);
    // A scene that no longer opens is passed over.
    for (std::size_t place = programme_.place + direction; place < programme_.scenes.size(); place += direction) {
        if (!programme_.open(programme_.scenes[place])) continue;
        programme_.place = place;
        setPace(1);
        return goTo(direction > 0 ? 0 : stops().size() - 1);
    }
}

void Lecture::goTo(std::size_t stop) {
    const Stop next = stops().at(stop_ = stop);
    if (next.clipSeconds)
        document_.edit([&](Scene& scene) { scene = sceneAt(scene, document_.model().view, *next.clipSeconds); });
    engine_.post([pose = next.pose, follows = document_.scene().view.follow](LiveScene& live) {
        CameraRig& rig = live.stage().rig;
        const Camera last = rig.camera;
        live.stage().reset();
        rig.place(pose);
        follows ? void(rig.camera.target = last.target) : rig.glideFrom(last);
    });
    sendExtras();
}

void Lecture::sendExtras() {
    const Scene& scene = document_.scene();
    const std::vector<Stop> all = stops();
    stop_ = std::min(stop_, all.size() - 1);
    Extras extras{.caption = all[stop_].caption, .show = scene.view.show};
    extras.show->erase(Annotation::Description);
    extras.show->insert(Annotation::Measures);
    for (const Stop& stop : all) extras.captions.push_back(stop.caption);
    if (report_)
        addDiagnostics(extras, report_->tables, report_->readings, scene, document_.model(), paletteFor(scene, {}));
    engine_.post([extras](LiveScene& live) { live.present(extras); });
    const QString scenes = programme_.scenes.empty()
                               ? ""
                               : QString("Scene %1 of %2").arg(programme_.place + 1).arg(programme_.scenes.size());
    const QString views =
        all.size() == 1
            ? ""
            : QString(scenes.isEmpty() ? "View %1 of %2" : ", view %1 of %2").arg(stop_ + 1).arg(all.size());
    page_->setText(scenes + views);
}

void Lecture::present(const EngineStatus& status) {
    if (status.revision < launchedAt_) return;
    time_ = status.time;
    playbackSpeed_ = std::copysign(status.playbackSpeed, status.dt);
    clock_->setText(QString::fromStdString("t = " + status.timeText(time_)));
    if (!timeline_->isSliderDown()) {
        if (std::abs(time_) > std::abs(latest_)) latest_ = time_;
        timeline_->present(latest_ == 0 ? 0 : time_ / latest_, 0, 1, false);
    }
    if (std::exchange(report_, status.diagnostics) != status.diagnostics) sendExtras();
}

void Lecture::seek(double time) {
    time_ = time;
    engine_.post([time](LiveScene& live) { live.seek(time); });
}

void Lecture::setPace(double pace) {
    pace_ = std::clamp(pace, 1.0 / 64, 16.0);
    paceText_->setText(pace_ < 1 ? QString("× 1/%1").arg(1 / pace_) : QString("× %1").arg(pace_));
    engine_.post([own = pace_](LiveScene& live) { live.pace = own; });
}

}  // namespace larmor
