#pragma once

#include "kernel/motion/kinematics.h"
#include "kernel/motion/particle.h"
#include "scene/model.h"

// A particle in the user's terms.
namespace larmor {

inline const char* nameOf(Status status) {
    if (status == Status::Absorbed) return "absorbed";
    if (status == Status::Stopped) return "stopped";
    if (status == Status::TooManySteps) return "too-many-steps";
    if (status == Status::OffMap) return "left-map";
    return status == Status::Alive ? "alive" : status == Status::Waiting ? "waiting" : "non-finite";
}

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
