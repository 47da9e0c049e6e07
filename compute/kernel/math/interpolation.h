#pragma once

#include "kernel/math/vec3.h"

// What both back ends share of interpolation on an even grid. A point is given in cells from the first node. Beyond the
// grid, and wherever a missing node would count, the result is not a number.
namespace larmor {

/// A node that the GPU fetches in one or two loads.
template <class Real>
struct alignas(16) PaddedNode {
    Real x, y, z, unused;
};

/// For a program that never reads the third number.
template <class Real>
struct alignas(2 * sizeof(Real)) PairNode {
    Real x, y;
};

/// A grid in device memory. The first axis runs fastest.
template <class Real>
struct GridView {
    const PaddedNode<Real>* values;
    int nodes[3];
    Real lastCell[3];  ///< two less than the nodes
};

template <class Real>
LARMOR_INLINE Vec3<Real> notANumber() {
#ifdef __CUDA_ARCH__
    const Real missing = __int_as_float(0x7FFFFFFF);
#else
    const Real missing = NAN;
#endif
    return {missing, missing, missing};
}

/// A point on a grid's edge may be rounded this far beyond it, in cells.
constexpr float edgeSlack = 1e-3F;

/// What each node counts for along one axis. `Reach` is 2 in a linear grid, and 4 for cubic B-splines. `Number` is a
/// `Real`, or a SIMD vector of them.
template <int Reach, class Real, class Number = Real>
struct NodeWeights {
    Number each[Reach];

    /// At `t` of the way across a cell, differentiated `order` times. If t is not a number, neither is the first.
    LARMOR_INLINE static NodeWeights at(const Number& t, int order) {
        constexpr Real sixth = Real(1) / 6, half = Real(0.5);
        const Number s = 1 - t, zero = 0 * t;
        if constexpr (Reach == 2) {
            if (order == 0) return {{s, t}};
            return order == 1 ? NodeWeights{{zero - 1, zero + 1}} : NodeWeights{{zero, zero}};
        } else {
            if (order == 2) return {{s, 3 * t - 2, 3 * s - 2, t}};
            if (order == 1) return {{-half * s * s, t * (3 * half * t - 2), s * (2 - 3 * half * s), half * t * t}};
            return {{sixth * s * s * s, 4 * sixth + t * t * (half * t - 1), 4 * sixth + s * s * (half * s - 1),
                     sixth * t * t * t}};
        }
    }
};

}  // namespace larmor
