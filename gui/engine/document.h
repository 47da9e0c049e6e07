#pragma once

#include <QObject>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "engine/live_scene.h"
#include "scene/model.h"
#include "scene/things.h"

namespace larmor {

/// Whether the panels must be built again after an edit.
enum class Rebuild { No, Yes };

/// What a scene was read from.
struct SceneText {
    std::string text;  ///< empty if it was not read from any
    std::string fileName = "scene.toml";
    bool fromGallery = false;
    bool awaitsDuration = false;  ///< it was begun in the window, and has not yet had one
};

/// The scene that the window shows, with its text and its launch settings. It is always a good scene: a bad edit
/// changes nothing.
class Document : public QObject {
    Q_OBJECT

public:
    /// `asked` is the scene from which `started` came.
    Document(const Request& started, const Scene& asked);

    const Scene& scene() const { return current_.scene; }
    const Model& model() const { return *current_.model; }
    const LaunchSettings& launch() const { return current_.launch; }
    int revision() const { return current_.revision; }

    /// Counts the reloads, so that a widget can tell that it has been replaced.
    int layout() const { return layout_; }

    /// Returns the error if the edited scene is wrong. Edits that follow one another closely with the same `gesture`,
    /// as a slider's do, are undone together.
    std::optional<InputError> edit(const std::function<void(Scene&)>& change, Rebuild rebuild = Rebuild::No,
                                   const std::string& gesture = "");
    void editLaunch(const std::function<void(LaunchSettings&)>& change, Rebuild rebuild = Rebuild::No);

    /// For as long as this holds, a gesture goes on through any pause.
    void holdGesture(bool held);

    /// The text that was read or typed, with the changes since, and with that camera if one is given.
    std::string textFor(const std::string& fileName, const std::optional<Pose>& camera = {}) const;
    std::string text() const { return textFor(origin_.fileName); }

    /// An edit that takes the whole scene from a text.
    std::optional<InputError> editText(const std::string& text, const std::string& gesture = "");

    const SceneText& origin() const { return origin_; }
    void setOrigin(SceneText origin);

    /// Throws if the scene is wrong.
    void open(Scene scene, SceneText origin = {});
    void relaunch();

    /// Reads the scene's data files again. Throws if one is wrong.
    void reimport();

    /// Takes the light theme unless the scene names one. That is no edit, and is not saved.
    void preferLight();

    bool canUndo() const { return !past_.empty(); }
    bool canRedo() const { return !future_.empty(); }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

    /// Whether there is work to lose. A theme or a following camera is none, nor is trying the sliders of the gallery.
    bool modified() const;
    void markSaved();

    /// An edit, made only to a scene that awaits a duration. The window needs none, but `larmor run` does.
    void offerDuration(const Entry& duration);

    /// The scene takes the `camera` that the text has.
    void markSavedAs(SceneText origin, const std::optional<Pose>& camera);
    void markUnsaved() { unsaved_ = true; }

    /// What the list and the keys below it show. A scene opens with its first field, which is not `chosen` by the user.
    struct Selection {
        Thing thing;
        bool chosen = false;
    };

    const Selection& selection() const { return selection_; }
    void select(const Thing& thing);

    /// Has that field compiled so that moving it compiles nothing, until another thing is selected.
    void makeMovable(std::optional<std::size_t> field);

    /// The ends that the window has chosen for sliders, which outlast the panels but not the scene.
    std::map<std::string, Interval>& sliderRanges() { return sliderRanges_; }

    /// Has the panels built again.
    void reload();

    /// Takes over what the engine really runs, unless there have been edits since. Throws if its files have gone.
    void correct(const Request& running);

Q_SIGNALS:
    void requested(const larmor::Request& request);
    void edited();
    void reloaded();
    void opened();
    void selected();

private:
    struct State {
        Scene scene;
        LaunchSettings launch;
        std::string text;
    };

    /// What was there before the last scene was opened, in case that cannot run.
    struct Replaced {
        int byRevision = -1;
        std::deque<State> past;
        State saved;
        SceneText origin;
    };

    State state() const { return {scene(), launch(), origin_.text}; }
    void take(const Scene& scene);
    void send(Change change);
    void remember(State before, const std::string& gesture);
    void travel(std::deque<State>& from, std::deque<State>& to);
    void selectFirstField();

    /// Returns whether the engine has chosen the counts.
    bool noteAdaptation(const Scene& asked, const Scene& running);

    std::deque<State> past_, future_;
    std::string gesture_;
    bool gestureHeld_ = false;
    Stopwatch sinceEdit_;
    State saved_;
    bool unsaved_ = false;
    Replaced replaced_;
    Request current_;
    SceneText origin_;
    std::vector<Entry> typedCounts_, adaptedCounts_;  ///< the text keeps the first while the scene has the second
    bool lightByPreference_ = false;
    Selection selection_;
    std::optional<std::size_t> movable_;
    std::map<std::string, Interval> sliderRanges_;
    int layout_ = 0;
};

}  // namespace larmor
