#pragma once

#include "kernel/motion/launch.h"
#include "simulation/survey.h"

namespace larmor {

/// `longestStep` is in units of dt.
CentreRules centreRulesFor(const Model& model, const Population& source, double longestStep, bool float64, bool turns);

/// What a few trial guiding centres meet.
struct CentreSurvey {
    double typicalStep = 0;  ///< 0 if few particles can be centres, and infinite if any step would do
    std::vector<Survey::Waypoint> waypoints;
    std::vector<Survey::Path> paths;
    bool turningPays = false;  ///< steps in a turning frame are much longer, so the typical one is such
};

/// Takes some of the `probes` through a few hundred steps, for at most `horizon`. Collisions play no part.
CentreSurvey surveyCentres(const Model& model, std::span<const Probe> probes, double startTime, double horizon);

}  // namespace larmor
