// The part of MainWindow that opens, saves and guards the scene.
#include <QCloseEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QTimer>

#include "main_window.h"
#include "media/picture_file.h"
#include "scene/loader.h"
#include "scene/writer.h"
#include "session.h"
#include "status_bar.h"
#include "view/pose.h"
#include "view_widget.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

constexpr int layoutVersion = 1;

QString droppedFile(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

/// A box makes its edit when it loses the focus.
void finishTyping(const QWidget& window) {
    if (QWidget* box = window.focusWidget(); box != nullptr && box->hasFocus()) {
        box->clearFocus();
        box->setFocus();
    }
}

}  // namespace

Scene MainWindow::sceneAsShown() const {
    return view_->status().particles > 0 ? withCamera(document_.scene(), view_->status().camera) : document_.scene();
}

bool MainWindow::mayDiscard() {
    finishTyping(*this);
    if (!document_.modified()) return true;
    QMessageBox box(QMessageBox::NoIcon, "Unsaved changes", "This scene has changes that are not saved.",
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    box.setObjectName("unsaved");
    box.button(QMessageBox::Discard)->setText("Discard them");
    const int answer = box.exec();
    if (answer == QMessageBox::Save) attempt([this] { save(path_); });
    return answer == QMessageBox::Discard || !document_.modified();
}

void MainWindow::open(Scene scene, const QString& path) {
    requireParticles(buildModel(scene));
    if (!mayDiscard()) return;
    if (scene.view.theme == Theme::Auto && document_.scene().view.theme == Theme::Light)
        scene.view.theme = Theme::Light;
    document_.open(scene);
    pathBeforeOpening_ = path_;
    setPath(path);
    setPlaying(true);
}

void MainWindow::openFile(const QString& path) {
    open(loadSceneOrPicture(path.toStdString()), path);
}

void MainWindow::save(QString path) {
    finishTyping(*this);
    if (QFile old(path); !path.isEmpty() && old.open(QIODevice::ReadOnly) && old.readAll().contains('#')) {
        path = askWhereToSave(this, "Save the scene; the file's comments will not be kept", path, {"toml"});
    } else if (path.isEmpty()) {
        path = askWhereToSave(this, "Save the scene", path_.isEmpty() ? "scene.toml" : path_, {"toml"});
    }
    if (path.isEmpty()) return;
    saveScene(sceneAsShown(), path.toStdString());
    document_.markSaved();
    setPath(path);
    status_->showMessage("Saved " + path, 3000);
}

void MainWindow::setPath(const QString& path) {
    if (session_ && !path.isEmpty()) session_->noteFile(path);
    // A scene is never saved over the picture or the data that it came from.
    path_ = isPictureName(path.toStdString()) || isDataFile(path.toStdString()) ? QString() : path;
    setWindowTitle((path_.isEmpty() ? "" : QFileInfo(path_).fileName() + "[*] – ") +
                   (path_.isEmpty() ? "Larmor[*]" : "Larmor"));
    noteChange();
}

void MainWindow::noteChange() {
    setWindowModified(document_.modified());
    if (!copyTimer_.isActive()) copyTimer_.start();
}

void MainWindow::listRecentFiles(QMenu& menu) {
    menu.clear();
    for (const QString& path : session_ ? session_->recentFiles() : QStringList())
        menu.addAction(QString(path).replace('&', "&&"), this, [this, path] { attempt([&] { openFile(path); }); });
    if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

void MainWindow::resumeSession() {
    session_ = std::make_unique<Session>();
    restoreGeometry(session_->settings.value("geometry").toByteArray());
    restoreState(session_->settings.value("layout").toByteArray(), layoutVersion);
    if (session_->settings.value("light").toBool() && document_.scene().view.theme == Theme::Auto) {
        document_.edit([](Scene& scene) { scene.view.theme = Theme::Light; });
        document_.forgetHistory();
    }
    setPath(path_);
    connect(&copyTimer_, &QTimer::timeout, this, [this] {
        try {
            document_.modified() ? session_->keepCopy(sceneAsShown(), path_) : session_->dropCopy();
        } catch (const Error& error) {
            status_->showMessage(QString("No copy for recovery: ") + error.what(), 5000);
        }
    });
    offerRecovery();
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
        connect(button, &QPushButton::clicked, this, [this, chosen] { attempt(chosen); });
    };
    offer("Recover", QMessageBox::AcceptRole, [this, rescued] {
        open(rescued->scene, rescued->path);
        document_.markUnsaved();
        noteChange();
        session_->keepCopy(rescued->scene, rescued->path);
        Session::discard(rescued->copy);
    });
    offer("Discard", QMessageBox::DestructiveRole, [rescued] { Session::discard(rescued->copy); });
    offer("Later", QMessageBox::RejectRole, [] {});
    QTimer::singleShot(0, box, qOverload<>(&QDialog::open));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!mayDiscard()) return event->ignore();
    if (!session_) return;
    setPresenting(false);
    showPage(false);
    session_->settings.setValue("geometry", saveGeometry());
    session_->settings.setValue("layout", saveState(layoutVersion));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // After the drop has ended, since opening may ask a question.
    QTimer::singleShot(0, this, [this, path = droppedFile(*event->mimeData())] { attempt([&] { openFile(path); }); });
    event->acceptProposedAction();
}

}  // namespace larmor
