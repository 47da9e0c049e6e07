#pragma once

#include "simulation/simulation.h"

// Ranges for the axes of a scene's tallies that give none.
namespace larmor {

/// Finds them by a trial run of some of the particles. Call it before the first step of an epoch. For pictures the
/// trial is brief, so it may find nothing.
void chooseTallyRanges(Simulation& simulation, const std::function<void()>& meanwhile = {});

/// If most of a tally has missed such a range, takes one that holds it all and starts again. Returns whether it did.
bool refitTally(TallySet& tallies, std::size_t index);

}  // namespace larmor
