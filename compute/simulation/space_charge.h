#pragma once

#include "backend/backend.h"
#include "simulation/cloud.h"
#include "simulation/communicator.h"
#include "simulation/image_potential.h"
#include "simulation/self_field.h"

namespace larmor {

/// Solves for the particles' own field. It keeps nothing from one step to the next, so a checkpoint needs none of it.
class SpaceCharge {
public:
    /// Throws InputError if the grid would not fit in memory.
    SpaceCharge(const Model& model, Backend& backend, const Communicator& ranks);

    const SelfFieldMaps& maps() const { return maps_; }

    /// For a step from `time` on. The particles are taken where they will be at mid-step. A bunch's grid moves with it.
    SelfField<double> solve(const Model& model, const Cloud& cloud, const ParticleStore& store, double time,
                            double step);

    /// Of the last solve: the fewest cells in the cloud's r.m.s. size, along any axis on which it has one.
    double cellsInSize() const { return cellsInSize_; }

    /// Brings the host's copy of the maps up to date.
    void fetchMaps();

private:
    ChargeFrame frameFor(const Cloud& cloud, double lead) const;
    ChargeFrame wideFrameFor(const Cloud& cloud, double lead, const ChargeFrame& frame) const;
    void deposit(const Model& model, const ChargeFrame& frame, const ParticleStore& store, double time, double lead,
                 const Vec3d& current);
    void addImages(const ImageCharges& images, const ChargeFrame& frame, const ChargeFrame& wide,
                   const PoissonProblem& problem, bool float64);

    Backend& backend_;
    const Communicator& ranks_;
    GridShape shape_;
    SelfFieldMaps maps_;
    std::unique_ptr<Buffer> sums_, potentials_, widePotential_;
    double cellsInSize_ = HUGE_VAL;
    int unfetched_ = 0;  ///< maps
};

}  // namespace larmor
