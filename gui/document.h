#pragma once

#include <QObject>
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

    /// Returns the error if the edited scene is wrong.
    std::optional<InputError> edit(const std::function<void(Scene&)>& change, Rebuild rebuild = Rebuild::No);
    void editLaunch(const std::function<void(LaunchSettings&)>& change, Rebuild rebuild = Rebuild::No);

    /// Throws if the scene is wrong.
    void open(const Scene& scene);
    void relaunch();

    /// Takes over what the engine really runs, unless there have been edits since.
    void correct(const Request& running);

Q_SIGNALS:
    void requested(const larmor::Request& request);
    void edited();
    void reloaded();

private:
    void take(const Scene& scene);
    void send(Change change);
    void reload();

    Request current_;
    Model model_;
    int layout_ = 0;
};

}  // namespace larmor
