#pragma once

#include "kernel/motion/kinematics.h"
#include "kernel/motion/particle.h"
#include "scene/model.h"

// A particle in the user's terms.
namespace larmor {

/// In the order of Status, and then of the other things that a wall may do.
constexpr std::array statusNames{"alive",    "non-finite", "waiting",   "stopped", "too-many-steps",
                                 "left-map", "absorbed",   "reflected", "wrapped", "crossed"};

struct ReportedMotion {
    Vec3d velocity;
    double energy;  ///< kinetic, in the model's unit of energy
};

inline ReportedMotion motionOf(const Particle<double>& state, const Population& source, const Model& model) {
    const Vec3d& u = state.u;
    const double perMass = model.relativistic ? kineticEnergyPerMass(u, model.inverseC2()) : dot(u, u) / 2;
    return {model.relativistic ? velocity(u, model.inverseC2()) : u, source.mass / model.energyUnit() * perMass};
}

}  // namespace larmor
