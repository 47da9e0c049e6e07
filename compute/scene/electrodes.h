#pragma once

#include <optional>

#include "formats/import.h"
#include "formula/calculus.h"
#include "scene/quantities.h"
#include "solvers/electrode_solution.h"

namespace larmor {

struct Model;

/// All that depends on the electrodes' shapes alone.
struct SolvedElectrodes {
    std::vector<Conductor> conductors;  ///< in the scene's coordinates
    Assembly assembly;
    ElectrodeSolution solution;
    /// For each axis of the maps: two nodes for each slab, which hold its numbers.
    std::vector<std::shared_ptr<const Grid>> slabTables;
};

/// The walls that have a voltage.
struct Electrodes {
    std::shared_ptr<const SolvedElectrodes> solved;
    std::vector<std::size_t> walls;  ///< the number of each conductor
    std::vector<NodeId> voltages;    ///< of each conductor, as formulas of t in the field's graph
    NodeId potential;

    /// With all others at 0 V, in farads. Nothing for a wall that is no electrode, is endless or is a container.
    std::optional<double> capacitanceOf(std::size_t wall) const;

    bool isMetalAt(const Vec3d& point) const;

    ImportReport report(const Scene& scene) const;
};

/// For each wall, at a time; 0 for one that is no electrode.
std::vector<double> voltagesOf(const Model& model, double time);

/// Solves for them, unless that has been done for the same shapes, and adds their field to the model's.
std::optional<Electrodes> addElectrodes(const Scene& scene, const Quantities& quantities, Model& model);

}  // namespace larmor
