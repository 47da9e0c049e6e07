#pragma once

#include "scene/model.h"

// What the particles of a source stand for, when it gives a power, a rate or a current.
namespace larmor {

/// Checks those keys. `population` is the source, resolved but for its flow.
Flow resolveFlow(const Source& source, const Population& population, const Quantities& quantities);

/// The real particles in a source's total charge; 0 if it gives none.
double resolveBunch(const Source& source, const Population& population, const Quantities& quantities);

/// Whether it has any of those keys.
bool statesFlow(const Source& source);

/// Whether a source with particles does.
bool givesFlow(const Model& model);

/// Particles a second; 0 with no flow. A power is divided by the mean kinetic energy at birth.
double particleRateOf(const Population& source, double inverseC2);

/// 1 unless a file lists weights.
double meanWeightOf(const Population& source);

}  // namespace larmor
