#include "scene_file.h"

#include <QApplication>
#include <QDir>
#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

#include "media/picture_file.h"
#include "scene/file_keys.h"
#include "scene/loader.h"
#include "support/input_file.h"
#include "support/output_file.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

/// Empty if it cannot be read.
QByteArray contentOf(const QString& path) {
    try {
        if (QFileInfo(path).isFile())
            return QByteArray::fromStdString(readWholeFile(path.toStdString(), sceneBytesLimit));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): another program may be replacing it
    }
    return {};
}

QMessageBox* questionAbout(const QString& path, const QString& name, const QString& words, QWidget& window) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Changed on disk", "“" + QFileInfo(path).fileName() + "” " + words,
                                {}, &window);
    box->setObjectName(name);
    box->setTextFormat(Qt::PlainText);
    return box;
}

}  // namespace

SceneFile::SceneFile(Document& document, QWidget& window) : document_(document), window_(window) {
    // Notices of change miss a file that is replaced by renaming, or that lies on a network.
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &SceneFile::poll);
    timer->start(200);
}

SceneFile::State SceneFile::read(const QString& path) {
    return path.isEmpty() || isPictureName(path.toStdString()) || isDataFile(path.toStdString())
               ? State()
               : State{path, contentOf(path)};
}

SceneText SceneFile::textOf(const State& file) {
    return file.path.isEmpty() ? SceneText() : SceneText{decoded(file.content.toStdString()), file.path.toStdString()};
}

void SceneFile::setState(const State& state) {
    state_ = state;
    seen_ = state.content;
    Q_EMIT changed();
}

void SceneFile::poll() {
    // A control that waits for a dialog, or is being dragged, must not be rebuilt under it.
    if (QApplication::activeModalWidget() != nullptr || QApplication::activePopupWidget() != nullptr ||
        QApplication::mouseButtons() != Qt::NoButton)
        return;
    pollData();
    if (silent && document_.modified()) return;
    const QByteArray content = contentOf(state_.path);
    if (content.isEmpty() || std::exchange(seen_, content) == content || content == state_.content) return;
    document_.modified() ? askWhichToKeep() : load(content);
}

void SceneFile::pollData() {
    decltype(stamps_) stamps;
    bool changing = false;
    Scene scene = document_.scene();
    changePaths(scene, [&](const std::string& path) {
        const QFileInfo file(QString::fromStdString(path));
        stamps[path] = {file.size(), file.lastModified()};
        changing |= stamps_.contains(path) && stamps_[path] != stamps[path];
        return path;
    });
    stamps_ = stamps;
    // Once its writer has finished.
    if (!std::exchange(dataChanged_, changing) || changing) return;
    try {
        document_.reimport();
    } catch (const std::exception& error) {
        Q_EMIT failed(causeOf(error));
    }
}

void SceneFile::load(const QByteArray& content) {
    if (const std::optional<InputError> error = document_.editText(decoded(content.toStdString())))
        return Q_EMIT failed(error->what());
    document_.markSaved();
    setState({state_.path, content});
}

void SceneFile::askWhichToKeep() {
    QMessageBox* box = questionAbout(
        state_.path, "conflict",
        "has changed on disk, and this window has changes too. If you load the file, Undo brings yours back.", window_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* theirs = box->addButton("Load the file", QMessageBox::AcceptRole);
    theirs->setObjectName("conflict.load");
    box->addButton("Keep mine", QMessageBox::RejectRole)->setObjectName("conflict.keep");
    // After the click: a long import handles events, which would delete this box under it.
    connect(theirs, &QPushButton::clicked, this,
            [this] { QTimer::singleShot(0, this, [this] { load(contentOf(state_.path)); }); });
    box->open();
}

QString SceneFile::askAboutChangedFile(const QString& path) {
    const std::unique_ptr<QMessageBox> box(questionAbout(
        path, "changed",
        "is no longer as this window read it. Saving over it would lose the changes that were made elsewhere.",
        window_));
    box->addButton(QMessageBox::Cancel);
    QPushButton* elsewhere = box->addButton("Save as...", QMessageBox::AcceptRole);
    QPushButton* replace = box->addButton("Save over it", QMessageBox::DestructiveRole);
    box->setDefaultButton(elsewhere);
    box->exec();
    if (box->clickedButton() == replace) return path;
    if (box->clickedButton() != elsewhere) return {};
    const QFileInfo file(path);
    return askWhereToSave(&window_, "Save the scene", file.dir().filePath(file.completeBaseName() + "-2.toml"),
                          {"toml"});
}

bool SceneFile::save(QString path, const std::optional<Pose>& camera, const Entry& duration) {
    if (const QByteArray onDisk = contentOf(path); !onDisk.isEmpty() && onDisk != state_.content) {
        path = askAboutChangedFile(path);
    } else if (path.isEmpty()) {
        path = askWhereToSave(&window_, "Save the scene", state_.path.isEmpty() ? "scene.toml" : state_.path, {"toml"});
    }
    if (path.isEmpty()) return false;
    const std::string name = path.toStdString(), byteOrderMark = "\xEF\xBB\xBF";
    FilePlan files = filesReadBy(document_.scene());
    files.writes(name, "the scene");
    files.check();
    document_.offerDuration(duration);
    const std::string text = document_.textFor(name, camera),
                      bytes = (state_.content.startsWith(byteOrderMark) ? byteOrderMark : "") + text;
    saveWholeFile(name, bytes);
    document_.markSavedAs({text, name}, camera);
    setState({path, QByteArray::fromStdString(bytes)});
    return true;
}

}  // namespace larmor
