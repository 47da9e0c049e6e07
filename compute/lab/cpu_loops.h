#pragma once

#include "kernel/motion/shears.h"
#include "lab/kernels/boris_layouts.h"
#include "lab/kernels/boris_step.h"
#include "lab/kernels/column_matrix.h"

// The loops of `lab/kernels`, each compiled in a file of its own flags, out of the timer's sight.
namespace larmor::lab {

/// Those that are compiled both ways.
struct Loops {
    void (*addInPlace)(float* a, const float* b, Count first, Count last);
    void (*sumColumns)(Matrix matrix, float* sums, Count first, Count last);
    void (*addVectors)(const float* a, const float* b, float* c, Count first, Count last);
};

template <class Layout>
using BorisLoop = void (*)(Layout position, Layout velocity, BorisProblem problem, Count first, Count last);

/// Optimised, but never vectorised.
struct ScalarLoops : Loops {
    BorisLoop<ArrayOfStructs<Packed>> boris;
    unsigned (*folded)(int length, unsigned k);
};

enum class LinkKind { Add, Multiply, Shift, Fma };

struct DipoleProblem {
    float radius;  ///< of the planet
    float turn;    ///< (q/m)·B·dt/2 on its equator
    float dt;
    int steps;
};

/// Compiled for each instruction set. Highway picks the widest that the CPU has.
struct SimdLoops : Loops {
    BorisLoop<StructOfArrays> boris;

    /// Scalar, but here for the FMA instruction, which the baseline instruction set lacks.
    unsigned (*chain)(LinkKind kind, int length, unsigned k);

    /// Independent float32 multiply-adds at the core's peak rate. Returns how many it did.
    double (*multiplyAdd)(int rounds, float term);

    static void uniform(ParticleArrays<float> arrays, const Shears<float>& shears, float dt, Count first, Count last);
    static void dipole(ParticleArrays<float> arrays, DipoleProblem problem, Count first, Count last);
};

extern const ScalarLoops scalarLoops;
const SimdLoops& simdLoops();

inline const Loops& loopsOf(bool scalar) {
    return scalar ? static_cast<const Loops&>(scalarLoops) : simdLoops();
}

}  // namespace larmor::lab
