#include "scene/view_model.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace larmor {
namespace {

PoseModel resolvePose(const Pose& pose, const Quantities& quantities) {
    PoseModel model;
    if (pose.target != VectorEntry()) model.target = quantities.vector(pose.target, dimensions::length);
    if (!pose.radius.text.empty()) model.radius = quantities.positive(pose.radius, dimensions::length);
    if (!pose.azimuth.text.empty()) model.azimuth = quantities.number(pose.azimuth, dimensions::angle);
    if (!pose.elevation.text.empty()) model.elevation = quantities.number(pose.elevation, dimensions::angle);
    return model;
}

/// Of a clip or of playback, which are real seconds even in a normalized scene.
double secondsOf(const Entry& entry) {
    const double seconds = Quantities(Scene()).number(entry, dimensions::time);
    if (seconds < 0) throw InputError(entry.place, "this cannot be negative");
    if (seconds > clipSecondsLimit)
        throw InputError(entry.place, fmt::format("this is past the limit of {} seconds", clipSecondsLimit));
    return seconds;
}

KeyframeModel resolveKeyframe(const Scene& scene, std::size_t index, const Quantities& quantities) {
    const Keyframe& keyframe = scene.keyframes[index];
    KeyframeModel model{index, secondsOf(keyframe.at), resolvePose(keyframe.pose, quantities)};
    std::vector<std::string> names(scene.parameters.size());
    std::ranges::transform(scene.parameters, names.begin(), [](const Parameter& each) { return each.name.text; });
    for (const auto& [name, value] : keyframe.parameters) {
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) {
            Place place = value.place;
            place.key = fmt::format("keyframe.{}.parameters.{}", index, name);
            throw InputError(place, "the scene has no parameter of this name" + suggestion(name, names));
        }
        model.parameters[std::size_t(found - names.begin())] = quantities.constant(value);
    }
    return model;
}

}  // namespace

ViewModel resolveView(const Scene& scene, const Quantities& quantities) {
    const ViewSettings& view = scene.view;
    ViewModel model{.stepsPerFrame = view.stepsPerFrame,
                    .pose = resolvePose(view.pose, quantities),
                    .turntable = quantities.number(view.turntable, dimensions::angle),
                    .trailSeconds = secondsOf(view.trailLength),
                    .sliceAt = quantities.number(view.sliceAt, dimensions::length),
                    .clipStart = quantities.number(scene.video.start, dimensions::time),
                    .cutAt = quantities.number(view.cutAt, dimensions::length),
                    .aspect = quantities.positive(view.aspect, dimensions::none),
                    .opacity = quantities.number(view.opacity, dimensions::none),
                    .notes = {scene, quantities}};
    if (model.opacity < 0 || model.opacity > 1) throw InputError(view.opacity.place, "this must be from 0 to 1");
    if (model.aspect < 1 || model.aspect > 10) throw InputError(view.aspect.place, "this must be from 1 to 10");
    if (!scene.video.pictureAt.text.empty())
        model.pictureAt = quantities.positive(scene.video.pictureAt, dimensions::time);
    for (const Source& source : scene.sources) {
        std::vector<Count>& numbers = model.bold.emplace_back();
        for (const Entry& number : source.bold) numbers.push_back(quantities.count(number, particleLimit));
    }
    if (!equalIgnoringCase(view.speed.text, "auto")) model.speed = quantities.positive(view.speed, dimensions::time);
    for (const SavedView& camera : scene.cameras) model.cameras.push_back(resolvePose(camera.pose, quantities));
    for (std::size_t i = 0; i < scene.keyframes.size(); ++i) {
        const KeyframeModel keyframe = resolveKeyframe(scene, i, quantities);
        if (std::ranges::count(model.keyframes, keyframe.at, &KeyframeModel::at) > 0)
            throw InputError(scene.keyframes[i].at.place, "another keyframe has this time");
        model.keyframes.push_back(keyframe);
    }
    std::ranges::sort(model.keyframes, {}, &KeyframeModel::at);
    constexpr double usualSeconds = 10;
    constexpr double holdSeconds = 2;  // for the last caption to be read
    const double lastKeyframe = model.keyframes.empty() ? 0 : model.keyframes.back().at;
    model.clipSeconds = !scene.video.seconds.text.empty() ? secondsOf(scene.video.seconds)
                        : lastKeyframe > 0                ? std::min(lastKeyframe + holdSeconds, clipSecondsLimit)
                                                          : usualSeconds;
    checkPictureSize(scene.video.width, scene.video.height, {.key = "video"});
    return model;
}

void checkPictureSize(Count width, Count height, const Place& place) {
    if (width * height > pixelLimit)
        throw InputError(place,
                         fmt::format("{}×{} is past the limit of 8K: as many pixels as 8192×4320", width, height));
}

}  // namespace larmor
