#pragma once

#include "kernel/math/portable.h"

namespace larmor {

/// Bulirsch's complete elliptic integral: of (cos² + s·sin²) / ((cos² + p·sin²) √(cos² + kc²·sin²)) from 0 to π/2,
/// for p ≥ 0. The rounds are fixed, so that the loop vectorises; they reach full precision down to kc = 1e-6 in
/// float32 and 1e-14 in float64.
template <class Real>
LARMOR_INLINE Real completeElliptic(Real kc, Real p, Real s) {
    constexpr int rounds = sizeof(Real) == sizeof(float) ? 6 : 8;
    constexpr Real least = Real(1e-30);  // on a solenoid's winding both p and s are 0
    Real k = fabs(kc);
    Real mean = 1;
    Real product = k;
    Real c = 1;
    p = sqrt(p == 0 ? least : p);
    s = s / p;
#ifdef __CUDACC__
#pragma unroll
#else
#pragma GCC unroll 8
#endif
    for (int round = 0; round < rounds; ++round) {
        const Real inverse = reciprocal(p);
        const Real g = product * inverse;
        const Real last = c;
        c += s * inverse;
        s = 2 * (s + last * g);
        p += g;
        mean += k;
        k = 2 * sqrt(product);
        product = k * mean;
    }
    return Real(1.5707963267948966) * (s + c * mean) / (mean * (mean + p));
}

}  // namespace larmor
