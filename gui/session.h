#pragma once

#include <QLockFile>
#include <QSettings>
#include <memory>

#include "engine/document.h"

namespace larmor {

/// A scene that a window was editing when it died.
struct Rescued {
    Scene scene;
    QString path;  ///< of its own file, if it had one
    QString copy;
};

/// What outlives a window: its preferences, and a copy of unsaved work.
class Session {
public:
    Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { dropCopy(); }

    QSettings settings{"Larmor", "Larmor"};

    QStringList recentFiles() const { return settings.value("recent").toStringList(); }
    void noteFile(const QString& path);

    /// Throws if the copy cannot be written.
    void keepCopy(const Document& document, const QString& path);
    void dropCopy();

    /// The newest copy whose window is gone.
    std::optional<Rescued> rescue() const;
    static void discard(const QString& copy);

private:
    QString copy_;
    std::unique_ptr<QLockFile> lock_;  ///< tells other windows that this one is alive
};

}  // namespace larmor
