#pragma once

#include "diagnostics/table.h"
#include "simulation/simulation.h"

namespace larmor {

constexpr std::array invariants{Observable::Energy, Observable::TotalEnergy, Observable::MagneticMoment,
                                Observable::CanonicalMomentum};

/// The built-in tallies of all live particles: three histograms and any more that are plotted, and the means of the
/// invariants.
struct Census {
    enum Histogram { Energies, Pitches, PhaseSpace, More };

    std::array<double, invariants.size()> means{};  ///< in the units that are shown
    std::vector<std::vector<Interval>> ranges{{Interval{}}, {Interval{}}, {Interval{}, Interval{}}};
    std::vector<std::vector<double>> bins = std::vector<std::vector<double>>(More);
};

class CensusTaker {
public:
    /// Serves until the simulation's fields change.
    CensusTaker(Simulation& simulation, const Observatory& observatory, const std::array<Observable, 2>& phaseSpace,
                std::span<const Observable> more);

    /// The last census's ranges are tried first, so that the axes hold still.
    void update(Census& census);

    const model::Tally& tallyOf(std::size_t histogram) const { return tallies_.program().tallies()[histogram]; }

private:
    Simulation& simulation_;
    std::size_t histograms_;
    TallySet tallies_;
};

/// Tallies with no axes, whose totals are the weight of the particles for which `counts` holds and all the `values` are
/// finite, and then the weighted sum of each value.
std::vector<model::Tally> talliesOfMeans(std::span<const NodeId> values, NodeId counts, Graph& graph);

}  // namespace larmor
