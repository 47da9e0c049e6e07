#pragma once

#include "kernel/math/constants.h"
#include "processes/process_kind.h"

namespace larmor {

/// It has no entry of its own in a scene, and so no keys.
const ProcessKind& radiationReaction();

/// q²/6πε₀mc³, in seconds. For numbers, and for formulas.
template <class Number>
Number radiationTimeOf(Number charge, Number mass) {
    constexpr double c = constants::lightSpeed;
    return charge * charge / mass * (1 / (6 * constants::pi * constants::vacuumPermittivity * c * c * c));
}

}  // namespace larmor
