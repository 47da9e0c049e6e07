#pragma once

#include <QObject>
#include <deque>
#include <functional>
#include <optional>

#include "engine/live_scene.h"
#include "scene/model.h"

namespace larmor {

/// Whether the panels must be built again after an edit.
enum class Rebuild { No, Yes };

/// The scene and the launch settings that the window shows. It is always a good scene: a bad edit changes nothing.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(const Request& first);

    const Scene& scene() const { return current_.scene; }
    const Model& model() const { return model_; }
    const LaunchSettings& launch() const { return current_.launch; }
    int revision() const { return current_.revision; }

    /// Counts the reloads, so that a widget can tell that it has been replaced.
    int layout() const { return layout_; }

    /// Returns the error if the edited scene is wrong. Edits that follow one another closely with the same `gesture`,
    /// as a slider's do, are undone together.
    std::optional<InputError> edit(const std::function<void(Scene&)>& change, Rebuild rebuild = Rebuild::No,
                                   const std::string& gesture = "");
    void editLaunch(const std::function<void(LaunchSettings&)>& change, Rebuild rebuild = Rebuild::No);

    /// Throws if the scene is wrong.
    void open(const Scene& scene);
    void relaunch();

    bool canUndo() const { return !past_.empty(); }
    bool canRedo() const { return !future_.empty(); }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }
    void forgetHistory();

    /// Whether the scene differs from the one that was opened or saved, in more than its theme or a following camera.
    bool modified() const;
    void markSaved() { saved_ = scene(); }
    void markUnsaved() { saved_ = {}; }

    /// Has the panels built again.
    void reload();

    /// Takes over what the engine really runs, unless there have been edits since. Throws if its files have gone.
    void correct(const Request& running);

Q_SIGNALS:
    void requested(const larmor::Request& request);
    void edited();
    void reloaded();

private:
    void take(const Scene& scene);
    void send(Change change);
    void remember(Request before, const std::string& gesture);
    void travel(std::deque<Request>& from, std::deque<Request>& to);

    /// What was there before the last scene was opened, in case that cannot run.
    struct Replaced {
        int byRevision = -1;
        std::deque<Request> past;
        Scene saved;
    };

    std::deque<Request> past_, future_;
    std::string gesture_;
    Stopwatch sinceEdit_;
    Scene saved_;
    Replaced replaced_;
    Request current_;
    Model model_;
    int layout_ = 0;
};

}  // namespace larmor
