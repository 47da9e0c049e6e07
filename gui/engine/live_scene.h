#pragma once

#include <array>
#include <functional>
#include <memory>

#include "engine/baseline_meter.h"
#include "engine/frame_exchange.h"
#include "engine/history.h"
#include "engine/live_diagnostics.h"
#include "engine/playback.h"
#include "media/frame_sink.h"
#include "stage/stage.h"
#include "support/stopwatch.h"

namespace larmor {

class Recorder;
class Renderer;
class RenderTarget;

/// How much of the running scene a request replaces, from least to most. A nudge is an edit of a drag, which an edit
/// will end.
enum class Change { Nudge, Edit, Relaunch, NewScene };

struct Request {
    Scene scene;
    LaunchSettings launch;
    Change change = Change::NewScene;
    int revision = 0;
    std::shared_ptr<const Model> model;  ///< of the scene, if it has been built already
};

/// All that the worker thread owns: the simulation, its camera and its pictures. Needs an OpenGL context.
class LiveScene {
public:
    explicit LiveScene(const Request& request);
    LiveScene(const LiveScene&) = delete;
    LiveScene& operator=(const LiveScene&) = delete;
    ~LiveScene();

    /// If this throws, the last good scene runs on.
    void apply(const Request& request);

    /// What is really running, which differs from the last request if that failed or its count was adapted.
    Request running() const;

    void resize(QSize pixels, double pixelRatio);
    bool hasSize() const { return !canvas_.pixels.isEmpty(); }
    Stage& stage() { return *stage_; }
    Picture viewPicture() { return stage_->picture(viewCanvas(), presented_.value_or(Extras())); }

    /// Picks the particle that shows at a place in the view, in points; or none, if there is none near.
    void pickAt(QPointF place);
    Observable plotted = Observable::Energy;  ///< of the picked particle

    /// The present moment on another canvas, with the camera moved to `pose`.
    QImage photograph(const Canvas& canvas, const Extras& extras, const PoseModel& pose);

    /// The same, as the bytes of a figure's file.
    std::string figure(const Canvas& canvas, const Extras& extras, Medium medium, QSizeF millimetres,
                       const Scene& carried);

    /// The time that a frame of a clip takes to draw.
    double secondsToDraw(const Canvas& canvas, const Extras& extras);

    /// What the view shows besides the scene, in type for a hall; nothing outside a presentation.
    void present(std::optional<Extras> extras);

    /// Goes to a time since the launch, over the next frames. Before the last change of the fields, that is the time as
    /// it would have been with the present ones.
    void seek(double time);

    double pace = 1;  ///< multiplies the scene's speed

    void startRecording(const std::string& path);
    void stopRecording();

    void setPlaying(bool playing);
    bool moving() const { return playing_ || sought_; }
    void requestStep() { ++stepsRequested_; }
    Simulation& simulation() { return *simulation_; }

    /// Takes the frame's steps and draws. A long frame is cut short once `somethingWaits`.
    Frame nextFrame(const std::function<bool()>& somethingWaits, bool asImage);

private:
    void adaptCount(const Scene& scene);
    void advance(double elapsed, const std::function<bool()>& somethingWaits);
    void observe(double elapsed);
    Canvas viewCanvas() const { return presented_ ? Canvas::forHall(canvas_.pixels) : canvas_; }
    Picture pictureFor(const Canvas& canvas, const Extras& extras, const PoseModel& pose);
    void record(GLuint framebuffer);
    void describe();

    std::unique_ptr<Simulation> simulation_;
    std::unique_ptr<Renderer> renderer_;  // after the simulation, whose back end holds its image
    std::optional<LiveDiagnostics> diagnostics_;
    std::optional<Stage> stage_;
    std::unique_ptr<Recorder> recorder_;
    std::array<std::unique_ptr<RenderTarget>, 2> targets_;
    LaunchSettings launch_;
    BaselineMeter meter_;
    Playback playback_;
    Canvas canvas_;
    std::optional<Extras> presented_;
    History history_;
    std::optional<Count> sought_;  ///< a step
    EngineStatus status_;
    Stopwatch sinceFrame_;
    Stopwatch sinceReview_;
    bool standsIn_ = false;  ///< the scene has no particle, so the simulation has a hidden one
    bool playing_ = true;
    bool changed_ = true;
    bool relaunched_ = true;
    Count stepsRequested_ = 0;
};

}  // namespace larmor
