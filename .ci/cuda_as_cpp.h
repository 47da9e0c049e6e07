// Declares what nvcc has built in, so that clang-tidy can read device code as plain C++.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <string>

#define __noinline__

void __syncthreads();
float __shfl_down_sync(unsigned lanes, float value, int distance);
float4 __ldcg(const float4* address);

template <class Number>
Number atomicAdd(Number* address, Number value);

template <class Number>
Number atomicMax(Number* address, Number value);
