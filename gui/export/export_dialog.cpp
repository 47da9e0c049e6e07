#include "export/export_dialog.h"

#include <fmt/format.h>

#include <QApplication>
#include <QClipboard>
#include <QFile>
#include <QPainter>

#include "media/picture_file.h"
#include "panels/view_panel.h"
#include "plots/inset.h"
#include "scene/timeline.h"
#include "stage/page.h"
#include "support/output_file.h"
#include "view/pose.h"
#include "widgets/save_dialog.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

constexpr QSize previewRoom(640, 400);

struct Preset {
    const char* name;
    Medium medium;
    QSize size;
    int fps = 30;
    bool figure = false;  ///< its size is in millimetres
};

constexpr std::array presets{Preset{"Picture for a slide", Medium::Picture, {1920, 1080}},
                             Preset{"Figure for a paper, one column", Medium::Pdf, usualFigureSize.toSize(), 30, true},
                             Preset{"Figure for a paper, two columns", Medium::Pdf, {178, 100}, 30, true},
                             Preset{"Picture for a poster, 8K", Medium::Picture, {7680, 4320}},
                             Preset{"Clip for a talk", Medium::Mp4, {1920, 1080}},
                             Preset{"Clip in 4K, 60 frames/s", Medium::Mp4, {3840, 2160}, 60},
                             Preset{"Clip for the web", Medium::Webm, {1280, 720}},
                             Preset{"Small GIF", Medium::Gif, {720, 404}, 20}};
constexpr int clipPreset = 4;

QString durationText(double seconds) {
    return seconds < 90     ? QString("%1 s").arg(std::ceil(seconds))
           : seconds < 5400 ? QString("%1 min").arg(std::round(seconds / 60))
                            : QString("%1 h").arg(seconds / 3600, 0, 'f', 1);
}

}  // namespace

ExportDialog::ExportDialog(Document& document, Engine& engine, const EngineStatus& status, QWidget* parent)
    : QDialog(parent), document_(document), engine_(engine), status_(status) {
    setWindowTitle("Export");
    setObjectName("export");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* choices = new QVBoxLayout(settings_);
    choices->setContentsMargins({});
    settings_->setFixedWidth(320);
    addFormat(*choices);
    addTiming(*choices);
    choices->addWidget(heading("Show"));
    addCard(*choices)->addRow(annotationBoxes(document, "export.show", Rebuild::Yes));
    choices->addStretch();

    preview_->setObjectName("export.preview");
    preview_->setFixedSize(previewRoom);
    preview_->setAlignment(Qt::AlignCenter);
    scrubber_ = new RealSlider("export.scrubber", [this](double share) {
        previewShare_ = share;
        preview();
    });
    message_->setObjectName("export.message");
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setAlignment(Qt::AlignTop);
    message_->setMinimumHeight(46);
    auto* shown = new QVBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{preview_, scrubber_, scrubbed_, estimate_})
        shown->addWidget(widget);
    shown->addWidget(message_, 1);
    addButtons(*shown);
    auto* both = new QHBoxLayout(this);
    both->setSpacing(16);
    both->addWidget(settings_);
    both->addLayout(shown);

    connect(&document, &Document::edited, this, &ExportDialog::preview);
    estimate_->setObjectName("export.estimate");
    estimateTimer_.setSingleShot(true);
    connect(&estimateTimer_, &QTimer::timeout, this, &ExportDialog::estimateTime);
    connect(&job_, &RenderJob::progressed, this, &ExportDialog::showProgress);
    connect(&job_, &RenderJob::ended, this, [this](bool saved, const QString& text) {
        setBusy(false);
        say(saved ? "Saved " + path_ + "\n" + text : text, !saved && !text.startsWith("Cancelled"));
    });
    setBusy(false);
    const Scene& scene = document.scene();
    if (!scene.keyframes.empty() || scene.video != VideoSettings())
        medium_->setCurrentIndex(int(presets[clipPreset].medium));
    changed();
}

void ExportDialog::addFormat(QVBoxLayout& column) {
    std::vector<std::string> names(presets.size() + 1, "Custom");
    std::ranges::transform(presets, names.begin(), &Preset::name);
    const VideoSettings& video = document_.scene().video;
    const auto onChange = [this](int /*value*/) { changed(); };
    QFormLayout* card = addCard(column);
    card->addRow("Preset", preset_ = choiceBox("export.preset", names, 0, [this](int chosen) { usePreset(chosen); }));
    card->addRow("Kind", medium_ = choiceBox("export.medium",
                                             {"PNG picture", "PNG sequence", "MP4 video", "WebM video", "GIF animation",
                                              "PDF figure", "SVG figure"},
                                             0, onChange));
    width_ = spinBox("export.width", smallestSide, sideLimit, int(video.width), onChange);
    height_ = spinBox("export.height", smallestSide, sideLimit, int(video.height), onChange);
    for (const auto& [box, name, side] : {std::tuple(paperWidth_, "export.paper_width", usualFigureSize.width()),
                                          {paperHeight_, "export.paper_height", usualFigureSize.height()}}) {
        box->setObjectName(name);
        box->setDecimals(1);
        box->setRange(1, 999);
        box->setValue(side);
        box->setKeyboardTracking(false);
        connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::changed);
    }
    unit_ = choiceBox("export.unit", {"px", "mm"}, 0, onChange);
    card->addRow("Size", row({width_, paperWidth_, new QLabel("×"), height_, paperHeight_, unit_}, 5));
    QFormLayout* paper = addCard(column);
    paper_ = paper->parentWidget();
    fontSize_ = spinBox("export.font_size", 5, 24, usualFontSize, onChange);
    fontSize_->setSuffix(" pt");
    titled_ = checkBox("export.titled", "Title", false, [this](bool /*on*/) { changed(); });
    paper->addRow("Smallest type", row({fontSize_, titled_}, 0));
    transparent_->setObjectName("export.transparent");
    connect(transparent_, &QCheckBox::clicked, this, &ExportDialog::changed);
    card->addRow(transparent_);
}

void ExportDialog::addTiming(QVBoxLayout& column) {
    QFormLayout* card = addCard(column);
    timing_ = card->parentWidget();
    seconds_->setObjectName("export.seconds");
    seconds_->setRange(0.1, clipSecondsLimit);
    seconds_->setDecimals(1);
    seconds_->setSuffix(" s");
    seconds_->setKeyboardTracking(false);
    seconds_->setValue(document_.model().view.clipSeconds);
    connect(seconds_, &QDoubleSpinBox::valueChanged, this, &ExportDialog::changed);
    card->addRow("Length", seconds_);
    card->addRow("Rate", fps_ = spinBox("export.fps", 1, fpsLimit, int(document_.scene().video.fps),
                                        [this](int /*fps*/) { changed(); }));
    fps_->setSuffix(" frames/s");
    const auto at = [&](double time) { return "t = " + status_.timeText(time); };
    std::vector<std::string> starts{"the launch", "now, " + at(status_.time)};
    if (document_.model().view.clipStart > 0) starts.push_back(at(document_.model().view.clipStart));
    card->addRow("From", start_ = choiceBox("export.start", starts, starts.size() > 2 ? 2 : 0,
                                            [this](int /*chosen*/) { changed(); }));
    start_->setToolTip("A clip runs the scene afresh, with the fields as they are now");
}

void ExportDialog::addButtons(QVBoxLayout& column) {
    const auto button = [this](const QString& name, const QString& text, const std::function<void()>& clicked) {
        QPushButton* made = pushButton("export." + name, text, {}, [this, clicked] {
            try {
                clicked();
            } catch (const Error& error) {
                say(causeOf(error), true);
            }
        });
        made->setAutoDefault(false);
        return made;
    };
    progress_->setObjectName("export.progress");
    progress_->setTextVisible(false);
    progress_->setFixedHeight(8);
    QSizePolicy keepsRoom = progress_->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    progress_->setSizePolicy(keepsRoom);
    cancel_ = button("cancel", "Cancel", [this] { job_.cancel(); });
    copy_ = button("copy", "Copy", [this] { takePicture({}); });
    copy_->setToolTip("Put the picture on the clipboard");
    save_ = button("save", "Export…", [this] { askAndSave(); });
    save_->setProperty("role", "primary");
    save_->setMinimumWidth(110);
    column.addLayout(row({progress_, cancel_, copy_, save_, button("close", "Close", [this] { reject(); })}, 0));
}

void ExportDialog::usePreset(int index) {
    if (index == std::ssize(presets)) return;
    usingPreset_ = true;
    medium_->setCurrentIndex(int(presets[index].medium));
    unit_->setCurrentIndex(int(presets[index].figure));
    const int width = presets[index].size.width(), height = presets[index].size.height();
    isFigure() ? paperWidth_->setValue(width) : width_->setValue(width);
    isFigure() ? paperHeight_->setValue(height) : height_->setValue(height);
    fps_->setValue(presets[index].fps);
    usingPreset_ = false;
    changed();
}

Canvas ExportDialog::canvas() const {
    if (isFigure()) return Canvas::forFigure(millimetres(), fontSize_->value(), transparent_->isChecked(), 2);
    return Canvas::forExport({width_->value(), height_->value()}, transparent_->isChecked() && !isVideo(medium()), 2);
}

void ExportDialog::changed() {
    if (usingPreset_) return;
    const bool still = isStill();
    if (medium() != Medium::Picture) unit_->setCurrentIndex(int(still));
    unit_->setEnabled(medium() == Medium::Picture);
    const auto* preset = std::ranges::find_if(presets, [&](const Preset& each) {
        return each.medium == medium() && each.figure == isFigure() &&
               QSizeF(each.size) == (isFigure() ? millimetres() : canvas().pixels) &&
               (still || each.fps == fps_->value());
    });
    preset_->setCurrentIndex(int(preset - presets.begin()));
    for (QWidget* widget : {width_, height_}) widget->setVisible(!isFigure());
    for (QWidget* widget : std::initializer_list<QWidget*>{paperWidth_, paperHeight_, paper_})
        widget->setVisible(isFigure());
    for (const char* heading : {"export.show.title", "export.show.description"})
        findChild<QWidget*>(heading)->setEnabled(!isFigure());
    timing_->setVisible(!still);
    transparent_->setEnabled(!isVideo(medium()));
    copy_->setVisible(medium() == Medium::Picture);
    scrubber_->setVisible(!still && !document_.scene().keyframes.empty());
    estimate_->clear();
    estimateTimer_.start(400);
    try {
        isFigure() ? checkFigureSize(millimetres(), {}) : checkPictureSize(width_->value(), height_->value(), {});
        if (isVideo(medium())) requireFfmpeg();
        const QSize stored = storedSize(medium(), canvas().pixels);
        say(stored == canvas().pixels ? ""
                                      : QString("This kind of video needs even sides, so it will be %1×%2.")
                                            .arg(stored.width())
                                            .arg(stored.height()));
        save_->setEnabled(true);
    } catch (const Error& error) {
        say(causeOf(error), true);
        save_->setEnabled(false);
    }
    copy_->setEnabled(save_->isEnabled());
    preview();
}

Extras ExportDialog::extrasAt(const Canvas& canvas, std::optional<double> clipSeconds) const {
    const Scene& scene = document_.scene();
    Extras extras{clipSeconds ? captionAt(scene, document_.model().view, *clipSeconds) : ""};
    for (const Keyframe& keyframe : scene.keyframes) {
        if (clipSeconds) extras.captions.push_back(keyframe.caption);
    }
    if (canvas.figure) extras.show = shownInFigure(scene.view.show, titled_->isChecked());
    if (const auto& report = status_.diagnostics)
        addDiagnostics(extras, report->tables, report->readings, scene, document_.model(), paletteFor(scene, canvas));
    return extras;
}

void ExportDialog::preview() {
    previewStale_ = std::exchange(previewing_, true);
    if (previewStale_) return;
    Canvas small = canvas();
    small.pixels = small.pixels.scaled(previewRoom * devicePixelRatioF(), Qt::KeepAspectRatio).expandedTo({1, 1});
    small.pixelRatio *= double(small.pixels.width()) / canvas().pixels.width();
    small.samples = 1;
    const bool still = isStill();
    const double seconds = previewShare_ * seconds_->value();
    scrubbed_->setText(isVector(medium())
                           ? "The axes, words, notes and plots are vectors, over a picture of this moment at 600 dpi."
                       : still ? "The picture is of this moment, and carries the scene: Larmor can open it again."
                       : document_.scene().keyframes.empty()
                           ? "The camera is as in the view. Keyframes, in the Clip tab, move it and the sliders."
                           : QString("The camera and the caption at %1 s, with the particles as they are now.")
                                 .arg(seconds, 0, 'f', 1));
    engine_.ask<QImage>(
        this,
        [=, extras = extrasAt(small, still ? std::nullopt : std::optional(seconds)),
         pose = still ? PoseModel() : poseAt(document_.model().view, seconds)](LiveScene& live) {
            return live.photograph(small, extras, pose);
        },
        [this](const QImage& image, const QString& /*failure*/) {
            QPixmap shown(image.size());
            shown.fill(QColor(150, 150, 150));
            QPainter painter(&shown);
            for (int y = 0; y < shown.height(); y += 10) {
                for (int x = y % 20; x < shown.width(); x += 20) painter.fillRect(x, y, 10, 10, QColor(120, 120, 120));
            }
            painter.drawImage(0, 0, image);
            painter.end();
            shown.setDevicePixelRatio(devicePixelRatioF());
            preview_->setPixmap(shown);
            previewing_ = false;
            if (previewStale_) preview();
        });
}

/// From the time of one frame, and of the window's own steps.
void ExportDialog::estimateTime() {
    if (isStill() || !save_->isEnabled()) return;
    Canvas clip = canvas();
    clip.samples = 1;
    const double frames = seconds_->value() * fps_->value(), dt = std::abs(status_.dt);
    const auto fixed = double(document_.scene().view.stepsPerFrame);
    const double start =
        std::array{0.0, std::abs(status_.time), document_.model().view.clipStart}[start_->currentIndex()];
    const double steps = start / dt + (fixed > 0 ? fixed * frames : seconds_->value() * status_.playbackSpeed / dt);
    engine_.ask<double>(
        this, [clip, extras = extrasAt(clip, 0)](LiveScene& live) { return live.secondsToDraw(clip, extras); },
        [this, frames, pushing = steps * status_.secondsAStep](double aFrame, const QString& failure) {
            if (failure.isEmpty() && !isStill() && save_->isEnabled())
                estimate_->setText("It will take about " + durationText(pushing + frames * aFrame) +
                                   " to draw; encoding may add to that.");
        });
}

void ExportDialog::showProgress(int frames, int all) {
    progress_->setRange(0, all);
    progress_->setValue(frames);
    const auto& [first, stopwatch] = sinceFrame_ ? *sinceFrame_ : sinceFrame_.emplace(frames, Stopwatch());
    if (frames > first)
        estimate_->setText(frames == all
                               ? ""
                               : "About " + durationText(stopwatch.seconds() * (all - frames) / (frames - first)) +
                                     " left.");
    say(frames == all ? "Finishing the file…" : QString("Frame %1 of %2").arg(frames).arg(all));
}

Scene ExportDialog::sceneToExport() const {
    Scene scene = withCamera(document_.scene(), status_.camera);
    scene.video.width = width_->value();
    scene.video.height = height_->value();
    if (isStill()) return scene;
    scene.video.fps = fps_->value();
    if (seconds_->value() != document_.model().view.clipSeconds)
        scene.video.seconds = {fmt::format("{}", seconds_->value())};
    if (start_->currentIndex() < 2)
        scene.video.start = {fmt::format("{}", start_->currentIndex() == 0 ? 0 : std::abs(status_.time))};
    return scene;
}

void ExportDialog::askAndSave() {
    const QString suffix = QStringList{"png", "png", "mp4", "webm", "gif", "pdf", "svg"}[int(medium())];
    path_ = askWhereToSave(this, medium() == Medium::Sequence ? "Name the frames; each gets its number" : "Export",
                           "larmor." + suffix, {suffix});
    if (path_.isEmpty()) return;
    if (!path_.endsWith("." + suffix, Qt::CaseInsensitive)) {
        path_ += "." + suffix;
        if (QFile::exists(path_))
            throw InputError({path_.toStdString()}, "this file exists; choose it by its whole name to replace it");
    }
    if (isStill()) return takePicture(path_);
    if (mediumOf(path_.toStdString()) == Medium::Picture) path_.insert(path_.size() - 4, "-%04d");
    const Scene scene = sceneToExport();
    document_.edit([&](Scene& own) { own.video = scene.video; });
    LaunchSettings launch = document_.launch();
    launch.backend = status_.backend();
    setBusy(true);
    sinceFrame_.reset();
    say("Starting…");
    job_.start(scene, launch, path_, canvas().transparent);
}

void ExportDialog::takePicture(const QString& path) {
    setBusy(true);
    cancel_->hide();
    say("Drawing…");
    engine_.ask<QImage>(
        this,
        [path, canvas = canvas(), extras = extrasAt(canvas(), {}), scene = sceneToExport(), medium = medium(),
         size = millimetres()](LiveScene& live) {
            if (canvas.figure && !path.isEmpty()) {
                saveWholeFile(path.toStdString(), live.figure(canvas, extras, medium, size, scene));
                return QImage();
            }
            QImage image = live.photograph(canvas, extras, {});
            if (!path.isEmpty()) savePicture(image, path.toStdString(), &scene);
            return image;
        },
        [this, path](const QImage& image, const QString& failure) {
            setBusy(false);
            if (!failure.isEmpty()) return say(failure, true);
            if (path.isEmpty()) QApplication::clipboard()->setImage(image);
            say(path.isEmpty() ? "The picture is on the clipboard." : "Saved " + path);
        });
}

void ExportDialog::setBusy(bool busy) {
    for (QWidget* widget : std::initializer_list<QWidget*>{settings_, save_, copy_}) widget->setEnabled(!busy);
    progress_->setRange(0, 0);
    progress_->setVisible(busy);
    cancel_->setVisible(busy);
}

void ExportDialog::say(const QString& text, bool failed) {
    message_->setText(text.trimmed());
    message_->setStyleSheet("color: " + (failed ? theme::error : theme::text).name());
}

}  // namespace larmor
