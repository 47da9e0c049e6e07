#pragma once

#include "backend/backend.h"
#include "cuda/check.h"

// The kernels that do not depend on the scene's formulas, which nvcc compiles ahead of time.
namespace larmor {

void launchCreate(const Queue& queue, const ParticleStore& store, const BirthLaunch& births);
void launchGather(const Queue& queue, const ParticleStore& store, Count first, Count stride, Count count,
                  ParticleRecord* records);
void listActive(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active);

/// Lists the particles by where they are. `scratch` holds `sortingNumbers`.
constexpr int sortingNumbers = 1 << 15;
void listByPlace(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                 unsigned* scratch);

void launchSplat(const Queue& queue, const ParticleStore& store, ParticleRange range, const SplatSpec& spec,
                 DensityCell* image);
void launchPick(const Queue& queue, const ParticleStore& store, ParticleRange range, const PickSpec& click,
                PickKey* least);
void launchHistogram(const Queue& queue, const DensityCell* image, int cells, unsigned* bins);

}  // namespace larmor
