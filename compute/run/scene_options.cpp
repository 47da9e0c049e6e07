#include "run/scene_options.h"

#include "scene/model.h"

namespace larmor {

Scene SceneOptions::load(decltype(loadScene)* read) const {
    Scene loaded = read(scene, overrides);
    if (steps) {
        loaded.run.steps = {std::to_string(*steps)};
        if (const Entry duration = std::exchange(loaded.run.duration, {});
            !duration.text.empty() && Quantities(loaded).number(duration, dimensions::time) < 0)
            throw InputError(
                duration.place,
                "--steps would replace this negative duration; set a negative run.dt and run.steps instead");
    }
    if (stepsPerFrame) loaded.view.stepsPerFrame = *stepsPerFrame;
    const Model model = buildModel(loaded);
    if (particles) shareOutParticles(loaded, *particles, model.counts());
    for (const Source& source : loaded.sources) {
        // A count that was asked for by name is meant.
        if (source.count.place.line == 0) loaded.view.adaptCount = false;
    }
    return loaded;
}

}  // namespace larmor
