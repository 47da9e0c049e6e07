#pragma once

#include <math.h>

// glibc has SIMD versions of these, good to 4 ulp over their whole range, but announces them only under -ffast-math.
// Declaring them here lets loops use them with no other licence taken. Highway's own cover narrower ranges and return
// numbers where the answer is NaN. On other systems the loops call the scalar functions.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GLIBC_MINOR__ >= 35

#define LARMOR_SIMD extern "C" __attribute__((simd("notinbranch")))
#define LARMOR_UNARY(name)                    \
    LARMOR_SIMD double name(double) noexcept; \
    LARMOR_SIMD float name##f(float) noexcept
#define LARMOR_BINARY(name)                           \
    LARMOR_SIMD double name(double, double) noexcept; \
    LARMOR_SIMD float name##f(float, float) noexcept

LARMOR_UNARY(exp);
LARMOR_UNARY(log);
LARMOR_UNARY(log10);
LARMOR_UNARY(sin);
LARMOR_UNARY(cos);
LARMOR_UNARY(tan);
LARMOR_UNARY(asin);
LARMOR_UNARY(acos);
LARMOR_UNARY(atan);
LARMOR_UNARY(sinh);
LARMOR_UNARY(cosh);
LARMOR_UNARY(tanh);
LARMOR_UNARY(asinh);
LARMOR_UNARY(acosh);
LARMOR_UNARY(atanh);
LARMOR_UNARY(erf);
LARMOR_BINARY(pow);
LARMOR_BINARY(atan2);

#endif
