#pragma once

#include <array>
#include <vector>

#include "diagnostics/observation.h"
#include "simulation/simulation.h"

namespace larmor {

/// A census of all live particles, in the units that are shown.
struct CensusResult {
    std::array<double, invariantCount> means{};
    std::array<Interval, CensusAxes> ranges{};
    std::vector<double> bins;  ///< particles, or their weight
};

/// Counts a simulation's particles on its back end, and keeps the histograms' ranges round them.
class CensusTaker {
public:
    /// Serves until the simulation's fields change.
    CensusTaker(Simulation& simulation, const Observatory& observatory);

    /// `last` has the ranges to try first, so that the axes hold still.
    CensusResult take(const std::array<Observable, 2>& phaseSpace, const std::array<Interval, CensusAxes>& last);

private:
    using Axes = std::array<Observable, CensusAxes>;

    /// Returns the extremes that it met.
    std::array<Interval, CensusAxes> count(const Axes& axes, CensusResult& result);

    Simulation& simulation_;
    const Observatory& observatory_;
    Program program_;
    ProgramCoefficients coefficients_;
};

}  // namespace larmor
