#pragma once

#include <optional>
#include <span>

#include "simulation/precision.h"
#include "simulation/survey.h"

namespace larmor {

/// Numbers end where the scene says, and default to float64. Pictures run on, and default to float32.
enum class Purpose { Numbers, Pictures };

/// The extremes that particles are expected to meet, or have met.
struct Extremes {
    double gyroAngle = 0;           ///< ωΔt
    double changeAngle = 0;         ///< the same for any change in the field along an orbit
    double speed = 0;               ///< |u|
    bool stepsRoundedAway = false;  ///< in float32
    double plasmaAngle = 0;         ///< by which space charge has changed between two solves
    double velocitySpread = 0;      ///< see Cloud::spread
    bool coarseCells = false;
};

/// All that is "auto" in a scene, decided.
struct Plan {
    double dt = 0;
    Count steps = 0;
    double shortfall = 0;       ///< the share of the last step that lies beyond the duration
    bool choosesSteps = false;  ///< each particle for itself, unless dt is set or is sure to serve all
    bool ownTimes = false;      ///< for that, or because particles are born between steps
    double longestStep = 1;     ///< of a particle's own, in units of dt
    double longestCentreStep = 1;
    std::vector<double> observedSteps;  ///< for each source: a further limit on both, for the tallies and run.stop
    std::vector<model::Tally::Axis> gradedAxes;  ///< logarithmic ones, whose bins each particle must resolve for itself
    bool centresTurn = false;                    ///< their steps are longer in a frame that turns about z
    int mostStints = 0;                          ///< in one dt, before a particle is given up
    Pusher pusher = Pusher::Boris;
    double playbackSpeed = 0;  ///< simulated time a second, when the scene sets none
    Scaling scaling;
    Sphere extent{};        ///< of the orbits, for a camera
    double jumpLength = 0;  ///< see JumpScales
    Extremes expected;
    std::vector<std::string> cautions;  ///< warnings that no step or precision would cure
};

struct PlanRequest {
    std::span<const Probe> probes;
    double startTime = 0;
    Purpose purpose = Purpose::Numbers;
    /// Kept from the last plan while particles run, so that a stronger field looks faster.
    std::optional<double> playbackSpeed;
    double longestDt = HUGE_VAL;  ///< if it is automatic, and the run has a duration
};

Plan makePlan(const Model& model, const Program& program, const PlanRequest& request);

/// A sphere round all but the strays. Its radius is 0 if the probes coincide.
Sphere boundsOf(std::span<const Probe> probes);

}  // namespace larmor
