#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/particle_formulas.h"

namespace larmor {

/// A measure's two formulas, among the model's ParticleFormulas.
struct MeasureModel {
    NodeId measured = Graph::zero;
    std::optional<NodeId> theory;
    double unitSize = 1;   ///< in SI
    bool isAngle = false;  ///< of a rate: what is measured goes round
};

MeasureModel resolveMeasure(const Measure& measure, const Scene& scene, ParticleFormulas& formulas);

/// Throws unless a number that a key gives is one of `count` sources or walls.
void checkIndex(const Entry& index, std::size_t count, const char* noun);

/// The wall of the Poincaré section: the one that the scene names, or else its first detector, or else its first.
std::optional<std::size_t> sectionWallOf(const Scene& scene);

// These drop the measures and tallies of what they remove, and renumber the others.
void removeSource(Scene& scene, std::size_t index);
void removeWall(Scene& scene, std::size_t index);

/// The number in a checked entry; nothing if it is empty.
std::optional<std::size_t> indexOf(const Entry& index);

}  // namespace larmor
