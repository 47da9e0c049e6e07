#pragma once

#include <deque>

#include "diagnostics/table.h"
#include "simulation/field_sampler.h"
#include "simulation/observatory.h"
#include "tracing/orbit_follower.h"

namespace larmor {

/// The steps of its past that a picked particle keeps.
constexpr std::size_t pickedStepLimit = 50'000;

/// All that is known of one particle, at every step.
class PickedOrbit {
public:
    struct Moment : OrbitPoint {
        Observation seen;
        Vec3d guidingCentre;  ///< not a number where there is no gyration
        Vec3d force;

        double gyroradius() const { return length(guidingCentre - state.x); }
    };

    /// A particle that is not alive has no moments. The simulation must outlive this.
    PickedOrbit(Simulation& simulation, Count id);

    /// Call round each advance of the simulation.
    void beforeSteps();
    void afterSteps(Count steps);

    Count id() const { return id_; }
    Status status() const { return record_.status; }
    const std::deque<Moment>& moments() const { return moments_; }

    /// The time and some observables, in at most `rows` rows.
    Table history(std::span<const Observable> columns, std::size_t rows = pickedStepLimit) const;

    /// Every step, with the guiding centre.
    Table orbit() const;

private:
    void add(const OrbitPoint& point);

    Simulation& simulation_;
    Count id_;
    int epoch_ = 0;
    std::optional<Observatory> observatory_;
    std::optional<FieldSampler> sampler_;
    ParticleRecord record_{};
    std::deque<Moment> moments_;
};

}  // namespace larmor
