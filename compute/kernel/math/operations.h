#pragma once

#include "kernel/math/bessel.h"
#include "kernel/math/elliptic.h"

// Each row: name, operands, rough cost in multiply-adds, value. The host's evaluator, the CPU's SIMD loops and the
// generated CUDA kernels all take the meaning of an operation from here.
// clang-format off
#define LARMOR_OPERATIONS(ROW)                              \
    ROW(Add,         2,  1, a + b)                          \
    ROW(Subtract,    2,  1, a - b)                          \
    ROW(Multiply,    2,  1, (a * b))                        \
    ROW(MultiplyAdd, 3,  1, (a * b) + c)                    \
    ROW(Divide,      2,  8, a / b)                          \
    ROW(Negate,      1,  1, -a)                             \
    ROW(Reciprocal,  1,  8, reciprocal(a))                  \
    ROW(Sqrt,        1,  8, sqrt(a))                        \
    ROW(InverseSqrt, 1,  8, inverseSqrt(a))                 \
    ROW(Power,       2, 80, pow(a, b))                      \
    ROW(Exp,         1, 20, exp(a))                         \
    ROW(Log,         1, 30, log(a))                         \
    ROW(Log10,       1, 30, log10(a))                       \
    ROW(Sin,         1, 30, sin(a))                         \
    ROW(Cos,         1, 30, cos(a))                         \
    ROW(Tan,         1, 40, tan(a))                         \
    ROW(Asin,        1, 30, asin(a))                        \
    ROW(Acos,        1, 30, acos(a))                        \
    ROW(Atan,        1, 30, atan(a))                        \
    ROW(Atan2,       2, 50, atan2(a, b))                    \
    ROW(Sinh,        1, 30, sinh(a))                        \
    ROW(Cosh,        1, 30, cosh(a))                        \
    ROW(Tanh,        1, 30, tanh(a))                        \
    ROW(Asinh,       1, 50, asinh(a))                       \
    ROW(Acosh,       1, 50, acosh(a))                       \
    ROW(Atanh,       1, 50, atanh(a))                       \
    ROW(Erf,         1, 40, erf(a))                         \
    ROW(Abs,         1,  1, fabs(a))                        \
    ROW(Floor,       1,  2, floor(a))                       \
    ROW(Sign,        1,  3, a > 0 ? Real(1) : a < 0 ? Real(-1) : a) \
    ROW(Min,         2,  2, ((a < b) | (a != a)) ? a : b)   \
    ROW(Max,         2,  2, ((a > b) | (a != a)) ? a : b)   \
    ROW(Less,        2,  2, a < b ? Real(1) : Real(0))      \
    ROW(LessEqual,   2,  2, a <= b ? Real(1) : Real(0))     \
    ROW(Equal,       2,  2, a == b ? Real(1) : Real(0))     \
    ROW(Select,      3,  2, a != 0 ? b : c)                 \
    ROW(Elliptic,    3, 180, completeElliptic(a, b, c))     \
    ROW(BesselJ,     2, 120, Real(jn(int(b), double(a))))   \
    ROW(BesselY,     2, 150, Real(yn(int(b), double(a))))   \
    ROW(BesselI,     2, 200, besselI(a, int(b)))            \
    ROW(BesselK,     2, 1500, besselK(a, int(b)))           \
    ROW(OffAxis,     2,  3, offAxis(a, b))                  \
    ROW(Bearing,     2, 10, a * inverseSqrt(a * a + b * b)) \
    ROW(Smooth,      3,  1, a)                              \
    ROW(Binade,      1, 30, binade(a))                      \
    ROW(WrapAngle,   1, 30, remainder(a, Real(6.283185307179586)))
// clang-format on

namespace larmor {

#define LARMOR_ENUMERATOR(name, ...) name,
/// The leaves of an expression graph, then its operations. The last one looks a point up in a grid.
enum class Op : unsigned char { Constant, Parameter, Input, Time, LARMOR_OPERATIONS(LARMOR_ENUMERATOR) Sample };
#undef LARMOR_ENUMERATOR

/// The largest power of two not above |value|; 1 if there is none.
template <class Real>
LARMOR_INLINE Real binade(Real value) {
    return value != 0 && value * Real(0) == 0 ? ldexp(Real(1), ilogb(value)) : Real(1);
}

/// `a`, or a trace more than 0 where both are 0. On an axis this gives an azimuth, and r and its powers stay finite.
template <class Real>
LARMOR_INLINE Real offAxis(Real a, Real b) {
    constexpr Real trace = Real(sizeof(Real) == sizeof(float) ? 1e-9 : 1e-40);
    return fabs(a) + fabs(b) < trace ? trace : a;
}

template <Op Operation, class Real>
LARMOR_INLINE Real apply(Real a, [[maybe_unused]] Real b = 0, [[maybe_unused]] Real c = 0) {
#define LARMOR_CASE(name, operands, cost, value) \
    if constexpr (Operation == Op::name) return value;
    LARMOR_OPERATIONS(LARMOR_CASE)
#undef LARMOR_CASE
    return a;
}

}  // namespace larmor
