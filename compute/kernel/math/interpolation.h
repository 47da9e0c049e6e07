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

/// A grid in device memory. The first axis runs fastest.
template <class Real>
struct GridView {
    const PaddedNode<Real>* values;
    int nodes[3];
    Real lastCell[3];  ///< two less than the nodes
};

template <class Real>
struct GridSample {
    Vec3<Real> value;
    Real slopeU, slopeV;  ///< of value.x along each axis of a cubic grid that has two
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

template <class Real>
LARMOR_INLINE GridSample<Real> zeroIfMissing(const GridSample<Real>& sample) {
    return sample.value.x == sample.value.x ? sample : GridSample<Real>{};
}

/// A point on a grid's edge may be rounded this far beyond it, in cells.
constexpr float edgeSlack = 1e-3F;

/// The four cubic B-splines that reach into a cell, and their slopes.
template <class Real>
struct SplineWeights {
    Real value[4], slope[4];

    LARMOR_INLINE static SplineWeights at(Real t) {
        constexpr Real sixth = Real(1) / 6, half = Real(0.5);
        const Real s = 1 - t;
        return {{sixth * s * s * s, 4 * sixth + t * t * (half * t - 1), 4 * sixth + s * s * (half * s - 1),
                 sixth * t * t * t},
                {-half * s * s, t * (3 * half * t - 2), s * (2 - 3 * half * s), half * t * t}};
    }
};

}  // namespace larmor
