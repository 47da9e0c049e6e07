#include "export/film.h"

#include "plots/inset.h"
#include "scene/timeline.h"

namespace larmor {

Film::Film(const Scene& scene, const LaunchSettings& launch, const Canvas& canvas, ProgressCallback progress)
    : scene_(scene),
      view_(buildModel(scene).view),
      canvas_(canvas),
      progress_(std::move(progress)),
      simulation_(sceneAt(scene, view_, 0), launch, Purpose::Pictures, SharedBuffer::make),
      plots_(scene.view.show.contains(Annotation::Plots) && !scene.diagnostics.plots.empty()),
      speed_(simulation_.playbackSpeed()) {
    // A wrong value must not wait for minutes of frames.
    for (const KeyframeModel& keyframe : view_.keyframes) buildModel(sceneAt(scene, view_, keyframe.at));
    if (plots_) diagnostics_.follow(true);
    stage_.follow();
    stage_.reset();
}

void Film::windUp(bool forPicture) {
    const double step = std::abs(simulation_.plan().dt);
    if (view_.clipStart / step > double(stepLimit))
        throw InputError(scene_.video.start.place, "this is past the limit of 1e15 steps");
    skip(forPicture && view_.clipStart == 0 ? simulation_.plan().steps : std::llround(view_.clipStart / step));
    startTime_ = std::abs(simulation_.time());
    startStep_ = simulation_.step();
}

/// At full speed, with a few looks on the way for the colours, the camera and the plots.
void Film::skip(Count steps) {
    const Count looks = plots_ ? 300 : 20;
    for (Count done = 0; true;) {
        stage_.observe(HUGE_VAL, true);
        if (plots_) diagnostics_.sample();
        if (done == steps) break;
        const Count batch = std::min(steps - done, steps / looks + 1);
        simulation_.advance(batch, [&](double more) { progress_((double(done) + more) / double(steps)); });
        done += batch;
        progress_(double(done) / double(steps));
    }
    stage_.recallTrails();
}

Count Film::stepsUntil(Count frame) const {
    if (view_.stepsPerFrame > 0) return startStep_ + frame * view_.stepsPerFrame - simulation_.step();
    const double time = startTime_ + speed_ * double(frame) / double(scene_.video.fps);
    return std::llround(
        std::clamp((time - std::abs(simulation_.time())) / std::abs(simulation_.plan().dt), 0.0, double(stepLimit)));
}

const QImage& Film::frame(Count index) {
    const double frameSeconds = 1 / double(scene_.video.fps);
    const double seconds = double(index) / double(scene_.video.fps);
    const int generation = simulation_.generation();
    if (!view_.keyframes.empty()) {
        if (const Scene now = sceneAt(scene_, view_, seconds); now != simulation_.scene()) {
            simulation_.update(now);
            if (plots_) diagnostics_.follow(true);
            stage_.follow();
        }
    }
    // A parameter that a source uses launches the particles afresh, and they must then catch up.
    if (simulation_.generation() != generation) skip(stepsUntil(index));
    stage_.advance(stepsUntil(index), [&](double /*steps*/) { progress_(0); });
    constexpr Count framesBetweenLooks = 8;
    stage_.observe(index == 0 ? 0 : frameSeconds, index % framesBetweenLooks == 0);
    if (index % (4 * framesBetweenLooks) == 0) simulation_.review();
    stage_.rig.place(poseAt(view_, seconds));

    Extras extras{captionAt(scene_, view_, seconds)};
    if (plots_) {
        diagnostics_.sample();
        for (const std::string& kind : scene_.diagnostics.plots)
            extras.plots.push_back(insetOf(diagnostics_.tableOf(kind), scene_, canvas_));
    }
    return renderer_.photograph(stage_.picture(canvas_, extras), index == 0 ? 1 : adaptationIn(frameSeconds));
}

}  // namespace larmor
