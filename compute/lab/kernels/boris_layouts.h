#pragma once

#include "lab/kernels/both_sides.h"

namespace larmor::lab {

struct Packed {
    float x, y, z;
};

struct alignas(16) Aligned {
    float x, y, z;
};

/// x y z x y z ...
template <class Vector>
struct ArrayOfStructs {
    Vector* items;

    static ArrayOfStructs over(float* memory, long long /*count*/) { return {reinterpret_cast<Vector*>(memory)}; }
    BOTH_SIDES float& x(long long i) const { return items[i].x; }
    BOTH_SIDES float& y(long long i) const { return items[i].y; }
    BOTH_SIDES float& z(long long i) const { return items[i].z; }
};

/// x x x ... y y y ... z z z ...
struct StructOfArrays {
    float *xs, *ys, *zs;

    /// `count` should be a multiple of 32, so that each array starts a 128-byte line.
    static StructOfArrays over(float* memory, long long count) { return {memory, memory + count, memory + 2 * count}; }
    BOTH_SIDES float& x(long long i) const { return xs[i]; }
    BOTH_SIDES float& y(long long i) const { return ys[i]; }
    BOTH_SIDES float& z(long long i) const { return zs[i]; }
};

}  // namespace larmor::lab
