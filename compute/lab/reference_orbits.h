#pragma once

#include "simulation/simulation.h"

namespace larmor::lab {

/// Whether a sample of the particles, with the first and the last, is where a plain float64 mover on the host takes it
/// in `steps` steps from birth, and is lost where that meets a wall or leaves a map. The scene must be one of Boris
/// steps, absorbing walls and no gravity, whose particles all start at once.
bool matchesReference(Simulation& simulation, Count steps);

/// Whether the particles of `lab/scenes/bunch` have the velocities that Gauss's law gives them in `steps` steps, within
/// the noise of their number. They must have moved far less than the bunch's size.
bool matchesGaussianBunch(Simulation& simulation, Count steps);

}  // namespace larmor::lab
