#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/loader.h"
#include "simulation/launch_settings.h"

namespace larmor {

/// The flags of every command that takes a scene.
struct SceneOptions {
    std::string scene;
    std::vector<std::string> overrides;
    std::optional<Count> particles;
    std::optional<Count> steps;
    std::optional<Count> stepsPerFrame;
    LaunchSettings launch;
    bool json = false;

    /// The scene, checked, with the flags applied.
    Scene load(decltype(loadScene)* read = loadScene) const;
};

}  // namespace larmor
