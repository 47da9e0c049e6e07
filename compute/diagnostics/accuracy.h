#pragma once

#include <optional>
#include <string>

#include "simulation/simulation.h"

namespace larmor {

/// How a run compares with a reference: the same in float64, with each particle taking the steps that it needs, and
/// those eight times shorter. The errors are at their worst, and nine tenths of the sample, by weight, stay below them.
struct Accuracy {
    Count particles = 0;
    double positionError = 0;
    double extent = 0;         ///< of the orbits, to set the error against
    double velocityError = 0;  ///< as a share of the typical speed
    double parallelError = 0;  ///< the same for its part along B, which no gyrophase changes; or all of it, with no B
    double energyError = 0;    ///< as a share of the typical energy
    Count worstParticle = 0;   ///< its id in the scene
    double worstPositionError = 0;
    Count arrivals = 0;              ///< that end at the same wall in both
    double arrivalError = 0;         ///< in their times
    double arrivalSpread = 0;        ///< the standard deviation of flight times, from one source to one wall
    std::optional<double> mapError;  ///< of interpolation, as a share of the field
    Count lost = 0;
    Count lostInReference = 0;

    /// Of the sample, by weight.
    struct Share {
        double value = 0, error = 0;
        bool differs = false;  ///< for any particle
    };
    Share lostFraction;
    std::optional<std::size_t> leastSureWall;  ///< whose share has the greatest error, if several take particles
    Share wallFraction;

    std::string sentence;
};

struct AccuracyRequest {
    Scene scene;
    LaunchSettings launch;
    double dt;
    Count steps;
    bool float64;
};

/// Takes a few seconds, or longer if even a few particles do. `progress` gets the share done, and may throw to stop.
Accuracy checkAccuracy(const AccuracyRequest& request, const ProgressCallback& progress = {});

}  // namespace larmor
