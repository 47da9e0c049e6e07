// The part of MainWindow that shows a scene to others: the theme, presentation mode, pictures and recording.
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QToolBar>

#include "editing/view_editor.h"
#include "export/export_dialog.h"
#include "export/particles_dialog.h"
#include "lab_page/lab_page.h"
#include "main_window.h"
#include "media/picture_file.h"
#include "panels/diagnostics_strip.h"
#include "panels/slider_row.h"
#include "panels/transport_bar.h"
#include "status_bar.h"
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
    if (presenting == (presented_ != nullptr)) return;
    for (QWidget* widget :
         std::initializer_list<QWidget*>{menuBar(), statusBar(), side_, transport_, editor_,
                                         findChild<QToolBar*>("Pages"), findChild<QToolBar*>("Toolbar")})
        widget->setVisible(!presenting);
    plots_->setSuppressed(presenting);
    if (!presenting) {
        std::exchange(presented_, nullptr)->deleteLater();
        setWindowState(windowState() & ~Qt::WindowFullScreen);
        return;
    }
    presentSliders();
    setWindowState(windowState() | Qt::WindowFullScreen);
    view_->setFocus();
}

void MainWindow::presentSliders() {
    if (presented_ != nullptr) presented_->deleteLater();
    presented_ = new QWidget;
    presented_->setObjectName("presented");
    view_->parentWidget()->layout()->addWidget(presented_);
    auto* grid = new QGridLayout(presented_);
    grid->setContentsMargins(30, 6, 30, 6);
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
    presented_->setVisible(grid->count() > 0);
}

void MainWindow::showExportDialog() {
    if (view_->status().particles > 0) holdFor(new ExportDialog(document_, engine_, view_->status(), this));
}

void MainWindow::showParticlesDialog() {
    if (view_->status().particles > 0) holdFor(new ParticlesDialog(document_, engine_, view_->status(), this));
}

void MainWindow::saveScreenshot() {
    const QImage picture = view_->grabFramebuffer();
    const Scene scene = withCamera(document_.scene(), view_->status().camera);
    const QString path = askWhereToSave(this, "Save a picture of the view", "larmor.png", {"png"});
    if (path.isEmpty()) return;
    savePicture(picture, path.toStdString(), &scene);
    status_->showMessage("Saved " + path, 3000);
}

void MainWindow::copyPicture() {
    QApplication::clipboard()->setImage(view_->grabFramebuffer());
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
