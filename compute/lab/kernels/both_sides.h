#pragma once

// For code that the GPU and the CPU both compile.
#ifdef __CUDACC__
#define BOTH_SIDES __host__ __device__ inline
#else
#define BOTH_SIDES inline __attribute__((always_inline))
#endif

#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif
