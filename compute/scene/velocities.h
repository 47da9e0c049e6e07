#pragma once

#include "kernel/births/sampling.h"
#include "scene/quantities.h"
#include "scene/species.h"

namespace larmor {

/// Checks a source's velocity distribution, and works out its numbers.
VelocitySpec resolveVelocity(const Form& form, const Species& species, const Quantities& quantities, bool relativistic);

}  // namespace larmor
