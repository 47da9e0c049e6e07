// Declares what nvcc has built in, so that clang-tidy can read device code as plain C++.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <string>

#define __noinline__
#define asm(...)  // PTX, whose constraints the host's assembler does not know

void __syncthreads();
unsigned __activemask();
bool __any_sync(unsigned lanes, bool vote);
float4 __ldcg(const float4* address);
template <class Value>
Value __ldg(const Value* address);
unsigned __float_as_uint(float value);
int __double2hiint(double value);
int __double2loint(double value);
float __fadd_rd(float a, float b);
double __dadd_rd(double a, double b);

template <class Number>
Number __shfl_down_sync(unsigned lanes, Number value, int distance);

template <class Number>
Number atomicAdd(Number* address, Number value);

template <class Number>
Number atomicCAS(Number* address, Number expected, Number value);
template <class Number>
Number atomicMax(Number* address, Number value);

template <class Number>
Number atomicMin(Number* address, Number value);
