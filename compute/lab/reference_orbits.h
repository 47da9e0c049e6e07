#pragma once

#include "simulation/simulation.h"

namespace larmor::lab {

/// Whether a sample of the particles, with the first and the last, is where a plain float64 mover on the host takes it
/// in `steps` steps from birth, and is lost where that meets a wall or leaves a map. The scene must be one of Boris
/// steps, absorbing walls and no gravity, whose particles all start at once.
bool matchesReference(Simulation& simulation, Count steps);

}  // namespace larmor::lab
