#pragma once

#include "output/particle_output.h"
#include "run/scene_options.h"

namespace larmor {

struct RunOptions : SceneOptions {
    std::string output;
    std::optional<Count> every;
    OutputChoice choice;
    std::string checkpoint;
    std::optional<Count> checkpointEvery;  ///< steps; or else by the clock
    bool resume = false;
    std::string tables;  ///< a folder
    std::string scan;
    bool measure = false;
    bool checkAccuracy = false;
};

}  // namespace larmor
