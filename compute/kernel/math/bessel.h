#pragma once

#include "kernel/math/portable.h"

// The modified Bessel functions, of a whole order. The maths libraries have J and Y, but not these.
namespace larmor {

/// By its series, whose terms are all of one sign.
template <class Real>
LARMOR_OUT_OF_LINE Real besselI(Real x, int order) {
    Real term = 1;
    for (int i = 1; i <= order; ++i) term *= x / Real(2 * i);
    Real sum = term;
    LARMOR_NO_UNROLL
    for (int k = 1; k < 1000 && sum + term != sum; ++k) {
        term *= x * x / Real(4 * k * (k + order));
        sum += term;
    }
    return sum;
}

/// The integral of exp(−x cosh t) cosh(order·t) over t > 0, for which the trapezoid rule converges exponentially.
template <class Real>
LARMOR_OUT_OF_LINE Real besselK(Real x, int order) {
    if (!(x > 0)) return x == 0 ? 1 / fabs(x) : sqrt(x);
    const Real step = Real(0.6) * inverseSqrt(x + Real(order + 7));
    Real sum = Real(0.5), term = 1;
    LARMOR_NO_UNROLL
    for (int k = 1; k < 4000 && sum + term != sum; ++k) {
        const Real t = Real(k) * step, half = sinh(t / 2);
        term = exp(Real(order) * t - 2 * x * half * half) * (1 + exp(Real(-2 * order) * t)) / 2;
        sum += term;
    }
    return step * sum * exp(-x);
}

}  // namespace larmor
