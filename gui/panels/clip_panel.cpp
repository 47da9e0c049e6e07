#include "panels/clip_panel.h"

#include <fmt/format.h>

#include "panels/key_rows.h"
#include "scene/timeline.h"
#include "view/pose.h"

namespace larmor {

ClipPanel::ClipPanel(Document& document, Engine& engine, const EngineStatus& status, std::function<void()> showExport)
    : Panel(document), engine_(engine), status_(status), showExport_(std::move(showExport)) {
    rebuild();
}

void ClipPanel::build(QVBoxLayout& column) {
    column.addLayout(row({heading("Keyframes"), smallButton("keyframe.add", "+ keyframe",
                                                            "Keep the camera and the sliders as they are now (K)",
                                                            [this] { addKeyframe(); })},
                         0));
    for (const KeyframeModel& keyframe : document().model().view.keyframes) addKeyframeCard(column, keyframe.index);
    if (!document().scene().keyframes.empty())
        column.addWidget(pushButton("keyframe.export", "Preview and export the clip...", {}, showExport_));
    column.addWidget(
        note("Set the camera and the sliders, add a keyframe, and do so again. The clip glides from each to the next, "
             "shows each caption until the next keyframe, and holds still after the last."));
}

void ClipPanel::capture(Keyframe& keyframe, double at) const {
    Camera camera = status_.camera;
    // The short way round from where the clip is looking then.
    const double before = poseAt(document().model().view, at).azimuth.value_or(camera.azimuth);
    camera.azimuth = before + std::remainder(camera.azimuth - before, 2 * constants::pi);
    keyframe.pose = poseOf(camera);
    for (const Parameter& parameter : document().scene().parameters)
        keyframe.parameters[parameter.name.text] = parameter.value;
}

void ClipPanel::addKeyframe() {
    constexpr double gap = 4;
    const std::vector<KeyframeModel>& keyframes = document().model().view.keyframes;
    if (keyframes.size() == keyframeLimit) return;
    const double at = keyframes.empty() ? 0 : keyframes.back().at + gap;
    Keyframe keyframe{{fmt::format("{:.12g}", at)}};
    capture(keyframe, at);
    document().edit(
        [&](Scene& scene) {
            scene.keyframes.push_back(keyframe);
            if (at >= document().model().view.clipSeconds) scene.video.seconds = {};
        },
        Rebuild::Yes);
    scrollToEnd();
    // Or typing its caption would press the window's keys.
    if (auto* caption =
            widget()->findChild<QWidget*>(QString("keyframe.%1.caption").arg(document().scene().keyframes.size() - 1)))
        caption->setFocus();
}

void ClipPanel::addKeyframeCard(QVBoxLayout& column, std::size_t index) {
    const Keyframe& keyframe = document().scene().keyframes[index];
    const std::string key = fmt::format("keyframe.{}", index);
    const QString name = QString::fromStdString(key);
    const auto secondsOf = [this, index] {
        return std::ranges::find(document().model().view.keyframes, index, &KeyframeModel::index)->at;
    };
    QFormLayout* card = addCard(column);
    auto* at = entryRowFor(document(), key + ".at");
    auto* error = new ErrorLabel;
    at->moveErrorTo(error);
    card->addRow(
        row({new QLabel("At (s)"), at,
             smallButton(name + ".go", "go", "Put the camera and the sliders as this keyframe has them",
                         [=, this] {
                             engine_.post([pose = poseAt(document().model().view, secondsOf())](LiveScene& live) {
                                 live.stage().rig.place(pose);
                             });
                             document().edit(
                                 [&](Scene& scene) { scene = sceneAt(scene, document().model().view, secondsOf()); },
                                 Rebuild::Yes);
                         }),
             smallButton(name + ".retake", "retake", "Replace its camera and sliders by the present ones",
                         [=, this] {
                             document().edit([&](Scene& scene) { capture(scene.keyframes[index], secondsOf()); },
                                             Rebuild::Yes);
                         }),
             smallButton(name + ".remove", "×", "Remove this keyframe",
                         [=, this] {
                             document().edit(
                                 [&](Scene& scene) {
                                     scene.keyframes.erase(scene.keyframes.begin() + std::ptrdiff_t(index));
                                 },
                                 Rebuild::Yes);
                         })},
            1));
    card->addRow(error);
    auto* caption = new QLineEdit(QString::fromStdString(keyframe.caption));
    caption->setObjectName(name + ".caption");
    caption->setPlaceholderText("Caption");
    connect(caption, &QLineEdit::textEdited, [=, this](const QString& text) {
        document().edit([&](Scene& scene) { scene.keyframes[index].caption = text.toStdString(); }, Rebuild::No, key);
    });
    connect(caption, &QLineEdit::returnPressed, caption, &QWidget::clearFocus);
    card->addRow(caption);
    QStringList values;
    for (const auto& [parameter, value] : keyframe.parameters) {
        const auto differs = [&](const Keyframe& other) {
            return other.parameters.contains(parameter) && other.parameters.at(parameter) != value;
        };
        if (std::ranges::any_of(document().scene().keyframes, differs))
            values << QString::fromStdString(parameter + " = " + value.text).replace(' ', QChar::Nbsp);
    }
    // A form layout would clip wrapped text.
    auto* text = new QVBoxLayout;
    if (!values.empty()) text->addWidget(note(values.join(",  ")));
    card->addRow(text);
}

}  // namespace larmor
