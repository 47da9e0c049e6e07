// The part of MainWindow that opens, saves and guards the scene.
#include <QCloseEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QTimer>

#include "formats/meshes/mesh_file.h"
#include "main_window.h"
#include "media/picture_file.h"
#include "panels/text_panel.h"
#include "panels/thing_list.h"
#include "scene/loader.h"
#include "session.h"
#include "status_bar.h"
#include "support/text.h"
#include "view/pose.h"
#include "view/round_numbers.h"
#include "view_widget.h"

namespace larmor {
namespace {

QString droppedFile(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

/// The time that has been watched, up to a minute of playback. Empty if a run would last as long anyway.
Entry durationWatched(const EngineStatus& status) {
    const double time = std::min(status.time, 60 * status.playbackSpeed);
    if (status.particles == 0 || !(time > double(status.runSteps) * std::abs(status.dt))) return {};
    return {withPrefix(roundUp125(time), status.normalized ? "" : "s")};
}

}  // namespace

/// A box makes its edit when it loses the focus.
void MainWindow::finishTyping() {
    text_->commit();
    if (QWidget* box = focusWidget(); box != nullptr && box->hasFocus()) {
        box->clearFocus();
        box->setFocus();
    }
}

bool MainWindow::mayDiscard() {
    finishTyping();
    if (!document_.modified() && !text_->isWrong()) return true;
    QMessageBox box(QMessageBox::NoIcon, "Unsaved changes", "This scene has changes that are not saved.",
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    box.setObjectName("unsaved");
    box.button(QMessageBox::Discard)->setText("Discard them");
    const int answer = box.exec();
    if (answer == QMessageBox::Save) attempt([this] { save(file_.state().path); });
    return answer == QMessageBox::Discard || (!document_.modified() && !text_->isWrong());
}

void MainWindow::open(const Scene& scene, const SceneText& origin, const SceneFile::State& file) {
    buildModel(scene);  // so that a wrong scene asks no question
    // A lecture of several scenes starts with nothing unsaved, and what is tried in it is not work.
    if (lecture_ == nullptr && !mayDiscard()) return;
    document_.open(scene, origin);
    fileBeforeOpening_ = file_.state();
    file_.setState(file);
    setPlaying(true);
}

void MainWindow::openFile(const QString& path) {
    if (isMeshPath(path.toStdString())) {
        showTab(sceneTab_);  // which has the new wall's keys, or says why there is none
        return list_->addMesh(QFileInfo(path).absoluteFilePath());
    }
    const SceneFile::State file = SceneFile::read(path);
    open(loadSceneOrPicture(path.toStdString()), SceneFile::textOf(file), file);
    if (session_) session_->noteFile(path);
}

void MainWindow::openBuiltIn(const std::string& name) {
    open(loadBuiltInScene(name), {.text = builtInSceneText(name), .fromGallery = true});
}

void MainWindow::save(const QString& path) {
    finishTyping();
    if (text_->isWrong()) {
        showTab(text_);
        throw Error(
            "Not saved: the text has an error. Correct it, or press Esc there to go back to the last good one.");
    }
    const EngineStatus& status = view_->status();
    const Entry before = document_.scene().run.duration;
    if (!file_.save(path, status.cameraMoved ? std::optional(poseOf(status.camera)) : std::nullopt,
                    durationWatched(status)))
        return;
    if (session_) session_->noteFile(file_.state().path);
    const Entry& duration = document_.scene().run.duration;
    const std::string added = duration == before ? "" : ", with a duration of " + duration.text + " for larmor run";
    status_->showMessage("Saved " + file_.state().path + QString::fromStdString(added), added.empty() ? 3000 : 8000);
}

void MainWindow::noteChange() {
    const QString& path = file_.state().path;
    setWindowTitle(path.isEmpty() ? "Larmor[*]" : QFileInfo(path).fileName() + "[*] – Larmor");
    setWindowModified(document_.modified());
    if (!copyTimer_.isActive()) copyTimer_.start();
}

void MainWindow::listRecentFiles(QMenu& menu) {
    menu.clear();
    for (const QString& path : session_ ? session_->recentFiles() : QStringList())
        menu.addAction(QString(path).replace('&', "&&"), this, [this, path] { attempt([&] { openFile(path); }); });
    if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

void MainWindow::resumeSession(bool offersRecovery) {
    session_ = std::make_unique<Session>();
    restoreGeometry(session_->settings.value("geometry").toByteArray());
    columns_->restoreState(session_->settings.value("columns").toByteArray());
    if (session_->settings.value("light").toBool()) document_.preferLight();
    if (!file_.state().path.isEmpty()) session_->noteFile(file_.state().path);
    connect(&copyTimer_, &QTimer::timeout, this, [this] {
        try {
            document_.modified() ? session_->keepCopy(document_, file_.state().path) : session_->dropCopy();
        } catch (const Error& error) {
            status_->showMessage(QString("No copy for recovery: ") + error.what(), 5000);
        }
    });
    if (offersRecovery) offerRecovery();
}

void MainWindow::offerRecovery() {
    const std::optional<Rescued> rescued = session_->rescue();
    if (!rescued) return;
    const QString name =
        !rescued->path.isEmpty() ? QFileInfo(rescued->path).fileName() : QString::fromStdString(rescued->scene.title);
    auto* box = new QMessageBox(
        QMessageBox::NoIcon, "Recover",
        "Larmor stopped with unsaved changes to " + (name.isEmpty() ? "a scene" : "“" + name + "”") + ".", {}, this);
    box->setObjectName("recovery");
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [&](const QString& text, QMessageBox::ButtonRole role, const std::function<void()>& chosen) {
        QPushButton* button = box->addButton(text, role);
        button->setObjectName("recovery." + text.toLower());
        // After the click: a long import handles events, which would delete this box under it.
        connect(button, &QPushButton::clicked, this,
                [this, chosen] { QTimer::singleShot(0, this, [this, chosen] { attempt(chosen); }); });
    };
    offer("Recover", QMessageBox::AcceptRole, [this, rescued] {
        SceneFile::State file = SceneFile::read(rescued->path);
        SceneText origin = SceneFile::textOf(file);
        origin.text = SceneFile::textOf(SceneFile::read(rescued->copy)).text;
        // The file may have been edited since the copy was made.
        if (QFileInfo(rescued->path).lastModified() > QFileInfo(rescued->copy).lastModified()) file.content.clear();
        open(rescued->scene, origin, file);
        document_.markUnsaved();
        noteChange();
        session_->keepCopy(document_, rescued->path);
        Session::discard(rescued->copy);
    });
    offer("Discard", QMessageBox::DestructiveRole, [rescued] { Session::discard(rescued->copy); });
    offer("Later", QMessageBox::RejectRole, [] {});
    QTimer::singleShot(0, box, qOverload<>(&QDialog::open));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    setPresenting(false);
    if (!mayDiscard()) return event->ignore();
    if (!session_) return;
    showPage(false);
    session_->settings.setValue("geometry", saveGeometry());
    session_->settings.setValue("columns", columns_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (lecture_ == nullptr && !droppedFile(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // After the drop has ended, since opening may ask a question.
    QTimer::singleShot(0, this, [this, path = droppedFile(*event->mimeData())] { attempt([&] { openFile(path); }); });
    event->acceptProposedAction();
}

}  // namespace larmor
