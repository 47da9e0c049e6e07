#pragma once

#include "backend/backend.h"
#include "cuda/check.h"

namespace larmor {

/// `pairs` holds two zeros for each of the deposit's nodes, before and after.
void launchDeposit(const Queue& queue, const ParticleStore& store, ParticleRange range,
                   const ChargeDeposit<double>& deposit, unsigned long long* pairs, unsigned long long* sums);

/// Fills the doubled grid with the Green function. `table` has room for the problem's corners.
void launchGreen(const Queue& queue, const PoissonProblem& problem, double* table, float* doubled);

/// Keeps the transform of that, which is real, with its gain.
void launchKeepGreen(const Queue& queue, const PoissonProblem& problem, const float2* waves, float* green);

void launchPad(const Queue& queue, GridShape shape, const unsigned long long* sums, float* doubled);
void launchMultiply(const Queue& queue, GridShape shape, const float* green, float2* waves);
void launchCrop(const Queue& queue, GridShape shape, const float* doubled, float* potential);

void launchFalls(const Queue& queue, GridShape shape, const float* potential, PaddedNode<float>* nodes);
void launchFalls(const Queue& queue, GridShape shape, const float* potential, PaddedNode<double>* nodes);

/// Of a real transform of the doubled grid.
LARMOR_INLINE GridShape wavesOf(const GridShape& shape) {
    return {shape.x + 1, 2 * shape.y, 2 * shape.z};
}

LARMOR_INLINE GridShape twice(const GridShape& shape) {
    return {2 * shape.x, 2 * shape.y, 2 * shape.z};
}

}  // namespace larmor
