#pragma once

#include <QDateTime>
#include <QWidget>
#include <map>

#include "engine/document.h"

namespace larmor {

/// Ties a document to its file. It saves, and takes up what other programs change in that file or in the scene's data.
class SceneFile : public QObject {
    Q_OBJECT

public:
    SceneFile(Document& document, QWidget& window);

    /// A file, and its bytes as they were read or last saved.
    struct State {
        QString path;
        QByteArray content;
    };

    /// Empty for a picture or a file of data, over which no scene is ever saved.
    static State read(const QString& path);
    static SceneText textOf(const State& file);

    const State& state() const { return state_; }
    void setState(const State& state);

    /// Asks where if `path` is empty, and asks before it replaces changes made elsewhere. Returns whether it has saved.
    /// The `duration` is offered to the document.
    bool save(QString path, const std::optional<Pose>& camera, const Entry& duration);

    bool silent = false;  ///< any question waits

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

private:
    void poll();
    void pollData();
    void load(const QByteArray& content);
    void askWhichToKeep();

    /// Returns where to save, or nothing.
    QString askAboutChangedFile(const QString& path);

    Document& document_;
    QWidget& window_;
    State state_;
    QByteArray seen_;  ///< on disk, at the last look
    std::map<std::string, std::pair<qint64, QDateTime>> stamps_;
    bool dataChanged_ = false;
};

}  // namespace larmor
