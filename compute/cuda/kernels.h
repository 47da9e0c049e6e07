#pragma once

#include "backend/backend.h"
#include "cuda/check.h"

// The kernels that do not depend on the scene's formulas, which nvcc compiles ahead of time.
namespace larmor {

void launchCreate(const Queue& queue, const ParticleStore& store, const BirthLaunch& births);
void launchGather(const Queue& queue, const ParticleStore& store, Count first, Count stride, Count count,
                  ParticleRecord* records);

// These list the particles of a launch: in no order, by where they are, or by their steps.
constexpr int sortingNumbers = 1 << 15;  ///< in `scratch`
void listActive(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                unsigned* scratch);
void listByPlace(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                 unsigned* scratch);
void listByPace(const Queue& queue, const ParticleStore& store, const PushLaunch& push, ActiveList active,
                unsigned* scratch);

/// Sets those of `count` marks that are at the list's offsets, and clears the others.
void markListed(const Queue& queue, ActiveList active, unsigned char* marks, std::size_t count);

void launchSplat(const Queue& queue, const ParticleStore& store, ParticleRange range, const SplatSpec& spec,
                 DensityCell* image);
void launchPick(const Queue& queue, const ParticleStore& store, ParticleRange range, const PickSpec& click,
                PickKey* least);
void launchHistogram(const Queue& queue, const DensityCell* image, int cells, unsigned* bins);

}  // namespace larmor
