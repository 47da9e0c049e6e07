#pragma once

#include <string>

#include "cli/scene_options.h"

namespace larmor {

struct RunOptions : SceneOptions {
    std::string output;
    std::optional<Count> every;
};

struct FieldOptions : SceneOptions {
    std::string at;
    std::string time = "0";
};

struct WindowOptions : SceneOptions {
    std::optional<Count> frames;
    std::string screenshot;
};

void runCommand(const RunOptions& options);
void fieldCommand(const FieldOptions& options);
void infoCommand(bool json);

}  // namespace larmor
