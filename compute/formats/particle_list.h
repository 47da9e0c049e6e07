#pragma once

#include <optional>
#include <vector>

#include "formats/import.h"
#include "kernel/motion/particle.h"

namespace larmor {

/// The particles of one species at one moment, as a file gives them, in SI units. There is at least one, and every
/// number is finite.
struct ParticleList {
    enum class Motion { Velocity, ProperVelocity, Momentum };

    std::vector<Particle<double>> states;  ///< each `u` holds what `motion` says, of one real particle
    Motion motion = Motion::Velocity;
    std::vector<double> weights;         ///< empty if the file has none; none is negative, and not all are 0
    std::vector<double> times;           ///< empty if the file has none
    std::vector<unsigned char> centres;  ///< 1 where a row is a guiding centre; may be empty if none is
    std::optional<double> charge, mass;
    std::string species;  ///< where the file names one in their place
    ImportReport report;
};

}  // namespace larmor
