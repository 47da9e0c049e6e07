#pragma once

#include "scene/scene.h"
#include "simulation/launch_settings.h"

// Most cards do float64 at a sixty-fourth of their rate. There, an automatic precision is float32 if a trial allows it.
namespace larmor {

/// Whether a run of that many multiply-adds would be long in float64, and many times shorter in float32.
bool float32WouldPay(double operations, double float32Rate, double float64Rate);

/// What float32 would add to the error of a scene's whole run, in the terms of its tolerance. A few particles take some
/// of the steps in both precisions. This is the larger of their error in place, over the path, and their error in
/// energy, carried on to the run's end at the same rate. It is infinite where such a trial can tell nothing.
double float32ErrorOf(const Scene& scene, const LaunchSettings& launch);

}  // namespace larmor
