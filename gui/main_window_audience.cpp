// The part of MainWindow that shows a scene to others: the theme, presentation mode, pictures and recording.
#include <QApplication>
#include <QClipboard>
#include <QCollator>
#include <QFileDialog>
#include <QMenuBar>
#include <QToolBar>

#include "editing/view_editor.h"
#include "export/export_dialog.h"
#include "export/particles_dialog.h"
#include "lab_page/lab_page.h"
#include "lecture.h"
#include "main_window.h"
#include "media/picture_file.h"
#include "panels/diagnostics_strip.h"
#include "panels/text_panel.h"
#include "panels/transport_bar.h"
#include "scene/loader.h"
#include "status_bar.h"
#include "support/text.h"
#include "view/pose.h"
#include "view_widget.h"
#include "widgets/save_dialog.h"
#include "widgets/theme.h"

namespace larmor {

void MainWindow::followTheme() {
    const bool light = document_.scene().view.theme == Theme::Light;
    if (light == theme::light) return;
    theme::choose(light);
    if (lab_ != nullptr) lab_->present();
    document_.reload();
}

void MainWindow::setPresenting(bool presenting) {
    if (presenting == (lecture_ != nullptr)) return;
    if (!presenting) {
        lecture_->setParent(nullptr);
        document_.disconnect(lecture_);
        std::exchange(lecture_, nullptr)->deleteLater();
        engine_.post([](LiveScene& live) { live.present({}); });
        return followLecture();
    }
    // From a scene of the gallery, it goes on through the others.
    finishTyping();
    const std::vector<std::string>& gallery = builtInSceneNames();
    const auto own = std::ranges::find(gallery, document_.origin().text, builtInSceneText);
    const bool inGallery =
        own != gallery.end() && document_.origin().fromGallery && !document_.modified() && !text_->isWrong();
    inGallery ? present(gallery, own - gallery.begin()) : present({});
}

void MainWindow::present(std::vector<std::string> scenes, std::size_t place, const SceneOptions& flags) {
    const auto openNamed = [this, flags](const std::string& name) {
        const int revision = document_.revision();
        attempt([&] {
            SceneOptions own = flags;
            own.scene = name;
            const Scene scene = own.load(loadSceneOrPicture);
            if (const auto builtIn = builtInSceneNamed(name))
                return open(scene, {.text = builtInSceneText(*builtIn), .fromGallery = true});
            const SceneFile::State file = SceneFile::read(QString::fromStdString(name));
            open(scene, SceneFile::textOf(file), file);
        });
        return document_.revision() != revision;
    };
    lecture_ = new Lecture(document_, engine_, {std::move(scenes), place, openNamed}, *play_);
    view_->parentWidget()->layout()->addWidget(lecture_);
    followLecture();
}

void MainWindow::followLecture() {
    const bool presenting = lecture_ != nullptr;
    for (QWidget* widget :
         std::initializer_list<QWidget*>{menuBar(), statusBar(), side_, transport_, editor_,
                                         findChild<QToolBar*>("Pages"), findChild<QToolBar*>("Toolbar")})
        widget->setVisible(!presenting);
    plots_->setSuppressed(presenting);
    imports_.silent = file_.silent = presenting;
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    view_->setFocus();
}

void MainWindow::askForLecture() {
    QStringList paths =
        QFileDialog::getOpenFileNames(this, "Choose the scenes; they are presented in order of their names",
                                      file_.state().path, "Scenes and their pictures (*.toml *.png)");
    QCollator order;
    order.setNumericMode(true);
    std::ranges::sort(paths, order);
    std::vector<std::string> scenes;
    // A mistake should show now, and not in the hall.
    for (const QString& path : paths) buildModel(loadSceneOrPicture(scenes.emplace_back(path.toStdString())));
    const int revision = document_.revision();
    if (!paths.empty()) openFile(paths.front());
    if (document_.revision() != revision) present(scenes);
}

void MainWindow::showExportDialog() {
    if (view_->status().particles > 0) holdFor(new ExportDialog(document_, engine_, view_->status(), this));
}

void MainWindow::showParticlesDialog() {
    if (view_->status().particles > 0) holdFor(new ParticlesDialog(document_, engine_, view_->status(), this));
}

void MainWindow::saveScreenshot() {
    const QImage picture = view_->picture();
    const Scene scene = withCamera(document_.scene(), view_->status().camera);
    const QString path = askWhereToSave(this, "Save a picture of the view", "larmor.png", {"png"});
    if (path.isEmpty()) return;
    savePicture(picture, path.toStdString(), &scene);
    status_->showMessage("Saved " + path, 3000);
}

void MainWindow::copyPicture() {
    QApplication::clipboard()->setImage(view_->picture());
    status_->showMessage("The view is on the clipboard", 3000);
}

void MainWindow::toggleRecording() {
    const bool stopping = view_->status().recordedSeconds.has_value();
    if (!stopping) {
        requireFfmpeg();
        recordingPath_ = askWhereToSave(this, "Record the view to", "recording.mp4", {"mp4", "webm", "gif"});
        if (recordingPath_.isEmpty()) return;
        if (!isVideo(mediumOf(recordingPath_.toStdString())))
            throw InputError({recordingPath_.toStdString()}, "the name must end in .mp4, .webm or .gif");
    }
    engine_.ask<bool>(
        this,
        [stopping, path = recordingPath_.toStdString()](LiveScene& live) {
            stopping ? live.stopRecording() : live.startRecording(path);
            return stopping;
        },
        [this](bool stopped, const QString& failure) {
            if (!failure.isEmpty()) showFailure(failure);
            if (stopped) status_->showMessage("Saved " + recordingPath_, 5000);
        });
}

}  // namespace larmor
