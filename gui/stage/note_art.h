#pragma once

#include "simulation/simulation.h"
#include "view/picture.h"

namespace larmor {

/// The scene's notes as they are now.
void addNotes(Overlay& overlay, const Simulation& simulation);

}  // namespace larmor
