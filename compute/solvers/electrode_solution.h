#pragma once

#include "solvers/potential_maps.h"

namespace larmor {

/// The potential round some conductors, for each group of them at 1 V and the rest at 0. It adds to the assembly's
/// background. docs/physics.md has the method.
struct ElectrodeSolution {
    /// Throws InputError if it would be too large.
    ElectrodeSolution(const Assembly& assembly, const SolveProgress& progress);

    PotentialMaps maps;
    std::vector<double> capacitances;  ///< of each group, in farads
    int unknowns = 0;
    double surfaceError = 0;  ///< in volts, on 95% of the patches that are not thin strips at an edge

    double error() const { return surfaceError + maps.error; }
};

/// Throws InputError if there are too many for a dense solver.
void requireFewEnough(const Boundary& boundary, int mostNodes);

}  // namespace larmor
