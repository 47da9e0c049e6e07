#pragma once

#include "kernel/motion/higuera_cary.h"
#include "kernel/motion/vay.h"

namespace larmor {

// The pushers besides Boris. They differ from it only in the γ that they use, so a classical scene always takes Boris.
// Each row: enumerator, name in a scene file, kick.
#define LARMOR_OTHER_PUSHERS(ROW) \
    ROW(Vay, "vay", vayKick)      \
    ROW(HigueraCary, "higuera-cary", higueraCaryKick)

#define LARMOR_ENUMERATOR(scheme, ...) scheme,
enum class Pusher { Boris, LARMOR_OTHER_PUSHERS(LARMOR_ENUMERATOR) };
#undef LARMOR_ENUMERATOR

template <bool Relativistic, class Real>
LARMOR_INLINE Vec3<Real> kickWith(Pusher pusher, const Vec3<Real>& u, const ScaledField<Real>& field, Real inverseC2) {
#define LARMOR_CASE(scheme, name, kick) \
    if (pusher == Pusher::scheme) return kick(u, field, inverseC2);
    LARMOR_OTHER_PUSHERS(LARMOR_CASE)
#undef LARMOR_CASE
    return borisKick<Relativistic>(u, field, inverseC2);
}

}  // namespace larmor
