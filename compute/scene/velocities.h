#pragma once

#include "kernel/births/sampling.h"
#include "scene/quantities.h"

namespace larmor {

/// Checks a source's velocity distribution, and works out its numbers.
VelocitySpec resolveVelocity(const Form& form, double mass, const Quantities& quantities, bool relativistic);

}  // namespace larmor
