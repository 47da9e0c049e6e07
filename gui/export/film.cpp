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
      measured_(plots_ || scene.view.show.contains(Annotation::Measures)),
      speed_(simulation_.playbackSpeed()) {
    // A wrong value must not wait for minutes of frames.
    for (const KeyframeModel& keyframe : view_.keyframes) buildModel(sceneAt(scene, view_, keyframe.at));
    if (measured_) diagnostics_.follow(plots_);
    stage_.follow();
    stage_.reset();
}

void Film::windUp(bool forPicture) {
    const double step = std::abs(simulation_.plan().dt);
    const bool ownTime = forPicture && view_.pictureAt && view_.clipStart == 0;
    const double time = ownTime ? *view_.pictureAt : view_.clipStart;
    if (time / step > double(stepLimit))
        throw InputError((ownTime ? scene_.video.pictureAt : scene_.video.start).place,
                         "this is past the limit of 1e15 steps");
    skip(forPicture && time == 0 ? simulation_.plan().steps : std::llround(time / step));
    startTime_ = std::abs(simulation_.time());
    startStep_ = simulation_.step();
}

/// At full speed, with a few looks on the way for the colours, the camera and the plots.
void Film::skip(Count steps) {
    const Count looks = measured_ ? 300 : 20;
    bool trailing = false;
    for (Count done = 0; true;) {
        stage_.observe(HUGE_VAL, true);
        if (measured_) diagnostics_.sample();
        if (done == steps) break;
        const Count batch = std::min(steps - done, steps / looks + 1);
        const auto report = [&](double more) { progress_((double(done) + more) / double(steps)); };
        // The trails follow only the last steps.
        const bool trailed = steps - done - batch < stage_.stepsInTrails();
        if (trailed && !std::exchange(trailing, true)) stage_.recallTrails();
        trailed ? stage_.advance(batch, report) : simulation_.advance(batch, report);
        done += batch;
        progress_(double(done) / double(steps));
    }
}

Count Film::stepsUntil(Count frame) const {
    if (view_.stepsPerFrame > 0) return startStep_ + frame * view_.stepsPerFrame - simulation_.step();
    const double time = startTime_ + speed_ * double(frame) / double(scene_.video.fps);
    return std::llround(
        std::clamp((time - std::abs(simulation_.time())) / std::abs(simulation_.plan().dt), 0.0, double(stepLimit)));
}

const QImage& Film::frame(Count index) {
    return renderer_.photograph(picture(index), index == 0 ? 1 : adaptationIn(1 / double(scene_.video.fps)));
}

Picture Film::picture(Count index) {
    const double frameSeconds = 1 / double(scene_.video.fps);
    const double seconds = double(index) / double(scene_.video.fps);
    const int generation = simulation_.generation();
    if (!view_.keyframes.empty()) {
        if (const Scene now = sceneAt(scene_, view_, seconds); now != simulation_.scene()) {
            simulation_.update(now);
            if (measured_) diagnostics_.follow(plots_);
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
    for (const Keyframe& keyframe : scene_.keyframes) extras.captions.push_back(keyframe.caption);
    if (measured_) {
        diagnostics_.sample();
        std::map<std::string, Table> tables;
        for (const std::string& plot : scene_.diagnostics.plots) {
            if (plots_) tables[plot] = diagnostics_.tableOf(plot);
        }
        addDiagnostics(extras, tables, diagnostics_.readings(), scene_, simulation_.model(),
                       paletteFor(scene_, canvas_));
    }
    return stage_.picture(canvas_, extras);
}

}  // namespace larmor
