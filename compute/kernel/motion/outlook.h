#pragma once

#include "kernel/math/portable.h"

namespace larmor {

/// What the field allows a particle during the span ahead of it: the outputs of the program that formula/outlook.h
/// writes. All but the last two are one over a time in units of dt, so 0 sets no limit.
template <class Number>
struct Outlook {
    Number reach;        ///< the others hold for no longer than this
    Number gyration;     ///< of a step, for the turning about B
    Number change;       ///< of a step, for all else
    Number edge;         ///< no hard edge is passed before this
    Number evidentEdge;  ///< the same for a particle that keeps its mean velocity
    Number nearEdge;     ///< of a step, if the shape of the field up to that edge is to be resolved
    Number impulse;      ///< the change in u that E and gravity bring in a dt; not a number where the field is not
    Number singular;     ///< not 0 if the particle is falling into a pole of E, and is within rounding of it
};

}  // namespace larmor
