#pragma once

#include "kernel/math/vec3.h"

// A program's outputs are named by a struct of numbers, such as ScaledField. Filled with the nodes of a graph, that
// struct says what to compile (see Program); filled with reals, it is what a kernel reads.
namespace larmor {

template <class Real, int Size>
struct Outputs {
    Real each[Size];

    LARMOR_INLINE Real operator[](int i) const { return each[i]; }
};

/// Those of one lane, where each output has a row.
template <class Real>
struct OutputsOfLane {
    const Real* const* rows;
    int lane;

    LARMOR_INLINE Real operator[](int i) const { return rows[i][lane]; }
};

/// What a program may read of a particle, besides its position.
template <class Real>
struct Passage {
    Vec3<Real> u;
    Real delay;  ///< from the time of the program's coefficients
    Real span;   ///< how far an Outlook is to look ahead
};

/// The outputs from `next` on, as the members of a struct.
template <class Named, class List, class... Numbers>
LARMOR_INLINE Named named(const List& outputs, int next = 0, Numbers... taken) {
    if constexpr ((sizeof...(Numbers) + 1) * sizeof(outputs[0]) > sizeof(Named)) {
        return Named{taken...};
    } else {
        return named<Named>(outputs, next + 1, taken..., outputs[next]);
    }
}

}  // namespace larmor
