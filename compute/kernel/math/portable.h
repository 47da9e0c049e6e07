#pragma once

// g++, nvcc and NVRTC all compile this folder. NVRTC has no standard headers, and has the maths functions built in.
#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#ifdef __CUDACC__
#define LARMOR_INLINE __host__ __device__ __forceinline__
#define LARMOR_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define LARMOR_INLINE inline __attribute__((always_inline))
#define LARMOR_OUT_OF_LINE __attribute__((noinline))
#endif

// Each copy of a loop's body makes a user wait longer for the compiler, but only fixed indices keep arrays in
// registers.
#ifdef __CUDA_ARCH__
#define LARMOR_NO_UNROLL _Pragma("unroll 1")
#define LARMOR_UNROLL _Pragma("unroll")
#else
#define LARMOR_UNROLL
#define LARMOR_NO_UNROLL
#endif

namespace larmor {

/// Counts and indices of particles and steps.
using Count = long long;

template <class Real>
LARMOR_INLINE Real reciprocal(Real value) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Real) == sizeof(float)) {
        // One instruction, good to 1 ulp. A division adds three more to guard ranges that flush to zero anyway.
        asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
    } else
#endif
        return Real(1) / value;
}

template <class Real>
LARMOR_INLINE Real inverseSqrt(Real value) {
#ifdef __CUDA_ARCH__
    return rsqrt(value);
#else
    return Real(1) / sqrt(value);
#endif
}

/// Good to about 1e-6, which serves for a colour.
LARMOR_INLINE float roughLog(float value) {
#ifdef __CUDA_ARCH__
    return __logf(value);
#else
    return log(value);
#endif
}

/// Good to about 1e-6, from −π to π.
LARMOR_INLINE float roughSin(float angle) {
#ifdef __CUDA_ARCH__
    return __sinf(angle);
#else
    return sin(angle);
#endif
}

LARMOR_INLINE float roughCos(float angle) {
#ifdef __CUDA_ARCH__
    return __cosf(angle);
#else
    return cos(angle);
#endif
}

// Unlike fmax and fmin, these vectorise.
template <class Number>
LARMOR_INLINE Number larger(Number a, Number b) {
    return a > b ? a : b;
}

template <class Number>
LARMOR_INLINE Number smaller(Number a, Number b) {
    return a < b ? a : b;
}

/// Returns the total as it was.
LARMOR_INLINE Count addAtomically(unsigned long long& total, Count amount) {
#ifdef __CUDA_ARCH__
    return Count(atomicAdd(&total, static_cast<unsigned long long>(amount)));
#else
    return Count(__atomic_fetch_add(&total, amount, __ATOMIC_RELAXED));
#endif
}

/// For a total that many threads add to. Adds to one address queue, so a warp makes one for all its threads.
LARMOR_OUT_OF_LINE inline void addToCounter(unsigned long long& total, Count amount) {
#ifdef __CUDA_ARCH__
    const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(&total));
    Count sum = 0;
    LARMOR_NO_UNROLL
    for (unsigned left = peers; left != 0; left &= left - 1) sum += __shfl_sync(peers, amount, __ffs(int(left)) - 1);
    amount = int(threadIdx.x % 32) == __ffs(int(peers)) - 1 ? sum : 0;
#endif
    if (amount != 0) addAtomically(total, amount);
}

LARMOR_INLINE void raiseAtomically(unsigned long long& most, unsigned long long value) {
#ifdef __CUDA_ARCH__
    if (value > most) atomicMax(&most, value);
#else
    unsigned long long seen = __atomic_load_n(&most, __ATOMIC_RELAXED);
    while (value > seen &&
           !__atomic_compare_exchange_n(&most, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

LARMOR_INLINE unsigned bitsOf(float value) {
#ifdef __CUDA_ARCH__
    return __float_as_uint(value);
#else
    return __builtin_bit_cast(unsigned, value);
#endif
}

LARMOR_INLINE float floatOfBits(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    return __builtin_bit_cast(float, bits);
#endif
}

LARMOR_INLINE unsigned long long bitsOf(double value) {
#ifdef __CUDA_ARCH__
    return static_cast<unsigned long long>(__double_as_longlong(value));
#else
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
#endif
}

}  // namespace larmor
