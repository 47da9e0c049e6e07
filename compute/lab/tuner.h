#pragma once

#include "lab/chart.h"
#include "lab/progress.h"
#include "scene/scene.h"
#include "simulation/launch_settings.h"

namespace larmor::lab {

struct TuneRequest {
    Scene scene;
    LaunchSettings launch;  ///< as it is now, and with a definite back end
    Count steps = 1;        ///< taken at a time, as a frame does
};

struct Tuning {
    LaunchSettings best;
    double rateBefore = 0;  ///< pushes a second
    double rate = 0;
    std::vector<Chart> charts;
    std::string summary;
};

/// Times the scene at each number of steps a launch, and then at each shape of launch, on particles of its own. The
/// present settings stay unless others are clearly faster.
Tuning tune(const TuneRequest& request, const Progress& progress = {});

}  // namespace larmor::lab
