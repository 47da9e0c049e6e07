#include "session.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "scene/loader.h"
#include "support/output_file.h"

namespace larmor {
namespace {

QDir recoveryFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/larmor/recovery"};
}

std::unique_ptr<QLockFile> lockOf(const QString& copy) {
    auto lock = std::make_unique<QLockFile>(copy + ".lock");
    lock->setStaleLockTime(0);  // only a dead owner makes it stale
    return lock;
}

}  // namespace

Session::Session()
    : copy_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".toml")), lock_(lockOf(copy_)) {}

void Session::noteFile(const QString& path) {
    constexpr int most = 10;
    QStringList files = recentFiles();
    files.prepend(QFileInfo(path).absoluteFilePath());
    files.removeDuplicates();
    settings.setValue("recent", files.mid(0, most));
}

void Session::keepCopy(const Document& document, const QString& path) {
    recoveryFolder().mkpath(".");
    if (!lock_->isLocked()) lock_->tryLock();
    saveWholeFile((copy_ + ".path").toStdString(),
                  (path.isEmpty() ? path : QFileInfo(path).absoluteFilePath()).toStdString());
    saveWholeFile(copy_.toStdString(), document.textFor(copy_.toStdString()));
}

void Session::dropCopy() {
    discard(copy_);
}

void Session::discard(const QString& copy) {
    QFile::remove(copy);
    QFile::remove(copy + ".path");
}

std::optional<Rescued> Session::rescue() const {
    for (const QFileInfo& file :
         recoveryFolder().entryInfoList({QString(32, '?') + ".toml"}, QDir::Files, QDir::Time)) {
        const QString copy = file.filePath();
        if (copy == copy_ || !lockOf(copy)->tryLock()) continue;
        try {
            QFile path(copy + ".path");
            return Rescued{loadScene(copy.toStdString()), path.open(QIODevice::ReadOnly) ? path.readAll() : "", copy};
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is left for the newer version that wrote it
        }
    }
    return std::nullopt;
}

}  // namespace larmor
