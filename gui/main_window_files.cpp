// The part of MainWindow that opens, saves and guards the scene.
#include <QCloseEvent>
#include <QDir>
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

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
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
    if (answer == QMessageBox::Save) attempt([this] { save(file_.path); });
    return answer == QMessageBox::Discard || !document_.modified();
}

void MainWindow::open(Scene scene, const QString& path) {
    requireParticles(buildModel(scene));
    if (!mayDiscard()) return;
    if (scene.view.theme == Theme::Auto && document_.scene().view.theme == Theme::Light)
        scene.view.theme = Theme::Light;
    document_.open(scene);
    fileBeforeOpening_ = file_;
    setPath(path);
    setPlaying(true);
}

void MainWindow::openFile(const QString& path) {
    open(loadSceneOrPicture(path.toStdString()), path);
}

QString MainWindow::askAboutChangedFile(const QString& path) {
    QMessageBox box(
        QMessageBox::NoIcon, "Changed on disk",
        "“" + QFileInfo(path).fileName() +
            "” is no longer as this window read it. Saving over it would lose the changes that were made elsewhere.",
        QMessageBox::Cancel, this);
    box.setObjectName("changed");
    box.setTextFormat(Qt::PlainText);
    QPushButton* elsewhere = box.addButton("Save as...", QMessageBox::AcceptRole);
    QPushButton* replace = box.addButton("Save over it", QMessageBox::DestructiveRole);
    replace->setObjectName("changed.replace");
    box.setDefaultButton(elsewhere);
    box.exec();
    if (box.clickedButton() == replace) return path;
    if (box.clickedButton() != elsewhere) return {};
    const QFileInfo file(path);
    return askWhereToSave(this, "Save the scene", file.dir().filePath(file.completeBaseName() + "-2.toml"), {"toml"});
}

void MainWindow::save(QString path) {
    finishTyping(*this);
    const QByteArray onDisk = contentOf(path);
    if (!onDisk.isEmpty() && onDisk != file_.content) {
        path = askAboutChangedFile(path);
    } else if (onDisk.contains('#')) {
        path = askWhereToSave(this, "Save the scene; the file's comments will not be kept", path, {"toml"});
    } else if (path.isEmpty()) {
        path = askWhereToSave(this, "Save the scene", file_.path.isEmpty() ? "scene.toml" : file_.path, {"toml"});
    }
    if (path.isEmpty()) return;
    FilePlan files = filesReadBy(document_.scene());
    files.writes(path.toStdString(), "the scene");
    files.check();
    saveScene(sceneAsShown(), path.toStdString());
    document_.markSaved();
    setPath(path);
    status_->showMessage("Saved " + path, 3000);
}

void MainWindow::setPath(const QString& path) {
    if (session_ && !path.isEmpty()) session_->noteFile(path);
    // A scene is never saved over the picture or the data that it came from.
    const bool isScene = !isPictureName(path.toStdString()) && !isDataFile(path.toStdString());
    setFile(isScene ? SceneFile{path, contentOf(path)} : SceneFile());
}

void MainWindow::setFile(const SceneFile& file) {
    file_ = file;
    setWindowTitle((file_.path.isEmpty() ? "" : QFileInfo(file_.path).fileName() + "[*] – ") +
                   (file_.path.isEmpty() ? "Larmor[*]" : "Larmor"));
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
    if (!file_.path.isEmpty()) session_->noteFile(file_.path);
    connect(&copyTimer_, &QTimer::timeout, this, [this] {
        try {
            document_.modified() ? session_->keepCopy(sceneAsShown(), file_.path) : session_->dropCopy();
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
        // After the click: a long import handles events, which would delete this box under it.
        connect(button, &QPushButton::clicked, this,
                [this, chosen] { QTimer::singleShot(0, this, [this, chosen] { attempt(chosen); }); });
    };
    offer("Recover", QMessageBox::AcceptRole, [this, rescued] {
        open(rescued->scene, rescued->path);
        // The file may have been edited since the copy was made.
        if (QFileInfo(rescued->path).lastModified() > QFileInfo(rescued->copy).lastModified()) file_.content.clear();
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
