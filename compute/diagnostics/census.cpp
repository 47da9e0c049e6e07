#include "diagnostics/census.h"

namespace larmor {
namespace {

std::shared_ptr<const TallyProgram> censusProgram(const Simulation& simulation, const Observatory& observatory,
                                                  const std::array<Observable, 2>& phaseSpace,
                                                  std::span<const Observable> more) {
    constexpr int lineBins = 90, sideBins = 96;  // all together fit in a CUDA block's shared memory
    ParticleFormulas formulas = simulation.model().formulas;
    const auto axis = [&](Observable what, int bins) { return model::Tally::axisOf(what, bins, formulas); };
    std::vector<model::Tally> tallies{{{axis(Observable::Energy, lineBins)}},
                                      {{axis(Observable::Pitch, lineBins)}},
                                      {{axis(phaseSpace[0], sideBins), axis(phaseSpace[1], sideBins)}}};
    for (const Observable what : more) tallies.push_back({{axis(what, lineBins)}});
    for (const Observable what : invariants) {
        const Symbol shown = observatory.toShown(what) * Symbol{formulas.graph, formulas.nodeOf(what)};
        std::ranges::copy(talliesOfMeans({&shown.id, 1}, Graph::one, formulas.graph), std::back_inserter(tallies));
    }
    return std::make_shared<TallyProgram>(simulation.model(), simulation.plan(), observatory, formulas, tallies);
}

}  // namespace

std::vector<model::Tally> talliesOfMeans(std::span<const NodeId> values, NodeId counts, Graph& graph) {
    for (const NodeId value : values) {
        const NodeId size = graph.make(Op::Abs, value);
        counts = graph.make(Op::Multiply, counts, graph.make(Op::Less, size, graph.constant(HUGE_VAL)));
    }
    std::vector<model::Tally> tallies{{.weight = counts}};
    for (const NodeId value : values) tallies.push_back({.weight = graph.make(Op::Select, counts, value, Graph::zero)});
    return tallies;
}

CensusTaker::CensusTaker(Simulation& simulation, const Observatory& observatory,
                         const std::array<Observable, 2>& phaseSpace, std::span<const Observable> more)
    : simulation_(simulation),
      histograms_(Census::More + more.size()),
      tallies_(simulation.makeTallies(censusProgram(simulation, observatory, phaseSpace, more))) {}

void CensusTaker::update(Census& census) {
    constexpr int mostTries = 8;        // a range that is far too wide narrows by its number of bins each time
    constexpr double narrowest = 0.02;  // what is constant should look so
    census.ranges.resize(histograms_, {Interval{}});
    census.bins.resize(histograms_);
    bool settled = false;
    for (int tries = 1; !settled; ++tries) {
        for (std::size_t i = 0; i < histograms_; ++i) {
            if (tallies_.rangesOf(i) != census.ranges[i]) tallies_.setRanges(i, census.ranges[i]);
        }
        simulation_.takeSnapshot(tallies_);
        settled = true;
        for (std::size_t i = 0; i < histograms_; ++i) {
            TallyResult result = tallies_.read(i);
            census.bins[i] = std::move(result.bins);
            for (std::size_t axis = 0; axis < result.extent.size() && tries < mostTries; ++axis) {
                Interval& range = census.ranges[i][axis];
                const Interval better = rangeFor(tallyOf(i).axes[axis], range, result.extent[axis], narrowest);
                settled &= std::exchange(range, better) == better;
            }
        }
    }
    for (std::size_t i = 0; i < invariants.size(); ++i)
        census.means[i] = tallies_.read(histograms_ + 2 * i + 1).bins[0] / tallies_.read(histograms_ + 2 * i).bins[0];
}

}  // namespace larmor
