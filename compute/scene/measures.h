#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/tallies/observables.h"
#include "scene/quantities.h"

namespace larmor {

struct ObservableInfo {
    std::string name;   ///< in a scene
    std::string label;  ///< on an axis
    std::string unit;   ///< as it is shown in an SI scene
};

/// In the order of the enumeration.
const std::vector<ObservableInfo>& observables();
std::vector<std::string> observableNames();

/// A measure's two formulas, ready to evaluate. Their parameters are the scene's, then every observable now, every
/// observable at birth, and the charge, the mass and the age.
struct MeasureModel {
    Graph graph;
    NodeId measured = Graph::zero;
    std::optional<NodeId> theory;
    double unitSize = 1;   ///< in SI
    bool isAngle = false;  ///< of a rate: what is measured goes round
};

MeasureModel resolveMeasure(const Measure& measure, const Scene& scene, const Quantities& quantities);

/// Throws unless a number that a key gives is one of `count` sources or walls.
void checkIndex(const Entry& index, std::size_t count, const char* noun);

/// The wall of the Poincaré section: the one that the scene names, or else its first detector, or else its first.
std::optional<std::size_t> sectionWallOf(const Scene& scene);

// These drop the measures of what they remove, and renumber the others.
void removeSource(Scene& scene, std::size_t index);
void removeWall(Scene& scene, std::size_t index);

/// The number in a checked entry; nothing if it is empty.
std::optional<std::size_t> indexOf(const Entry& index);

}  // namespace larmor
