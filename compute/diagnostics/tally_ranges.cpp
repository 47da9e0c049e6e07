#include "diagnostics/tally_ranges.h"

#include <algorithm>

namespace larmor {
namespace {

bool lacksRange(const model::Tally& tally) {
    return std::ranges::any_of(tally.axes, [](const model::Tally::Axis& axis) { return !axis.range; });
}

std::vector<Interval> rangesRound(const model::Tally& tally, std::span<const Interval> extent) {
    std::vector<Interval> ranges(tally.axes.size());
    for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = rangeFor(tally.axes[i], {}, extent[i]);
    return ranges;
}

constexpr Count briefParticles = 512;

/// Some 10⁹ operations. With space charge, most go on the grid, however few the particles are.
Count briefStepsOf(const Simulation& simulation) {
    constexpr double operations = 1 << 30, forEachNode = 800;
    double step = double(briefParticles) * simulation.stepCost();
    if (const auto& own = simulation.model().spaceCharge)
        step += forEachNode * own->nodes[0] * own->nodes[1] * own->nodes[2];
    return std::max<Count>(1, Count(operations / step));
}

}  // namespace

void chooseTallyRanges(Simulation& simulation, const std::function<void()>& meanwhile) {
    const std::vector<model::Tally>& tallies = simulation.model().tallies;
    if (std::ranges::none_of(tallies, lacksRange)) return;
    constexpr Count enoughHits = 1000, largestTrial = 1 << 24;
    const bool brief = simulation.purpose() == Purpose::Pictures;
    const Count most = std::min(simulation.model().particles(), brief ? briefParticles : largestTrial);
    const Count steps = std::min(simulation.plan().steps, brief ? briefStepsOf(simulation) : stepLimit);
    LaunchSettings launch = simulation.launch();
    launch.ranks = &alone;
    if (brief) launch.backend = BackendChoice::Cpu;
    // As many as take about half a second, and at least a small share of the run.
    constexpr double seconds = 0.5, achievedShare = 0.1;
    const double affordable = seconds * achievedShare * simulation.backend().operationsPerSecond(simulation.float64()) /
                              (double(steps + 1) * simulation.stepCost());
    const Count wanted = std::max({Count(4096), Count(affordable), simulation.model().particles() / 32});
    for (Count particles = std::min(most, wanted);; particles = std::min(most, 16 * particles)) {
        Simulation trial(withParticles(simulation.scene(), particles), launch, simulation.purpose());
        trial.advance(brief ? steps : trial.plan().steps, [&](double /*steps*/) {
            if (meanwhile) meanwhile();
        });
        const auto isRare = [hits = trial.counters()](const model::Tally& tally) {
            return lacksRange(tally) && tally.wall >= 0 && hits.hits[tally.wall] < enoughHits;
        };
        if (particles < most && std::ranges::any_of(tallies, isRare)) continue;
        for (std::size_t i = 0; i < tallies.size(); ++i) {
            std::vector<Interval> ranges = rangesRound(tallies[i], trial.tallies()->read(i).extent);
            for (std::size_t k = 0; k < ranges.size() && tallies[i].wall < 0; ++k) {
                const model::Tally::Axis& axis = tallies[i].axes[k];
                const double start = simulation.time(),
                             end = start + double(simulation.plan().steps) * simulation.plan().dt;
                if (!axis.range && !axis.logarithmic &&
                    simulation.model().formulas.inputAt(axis.of) == int(Observable::Time))
                    ranges[k] = {std::min(start, end), std::max(start, end)};
            }
            simulation.tallies()->setRanges(i, ranges);
        }
        return;
    }
}

bool refitTally(TallySet& tallies, std::size_t index) {
    const model::Tally& tally = tallies.program().tallies()[index];
    if (!lacksRange(tally)) return false;
    const TallyResult result = tallies.read(index);
    const std::vector<Interval>& now = tallies.rangesOf(index);
    bool missed = false;
    for (std::size_t i = 0; i < now.size(); ++i) {
        const auto [low, high] = result.extent[i];
        missed |= !tally.axes[i].range && low <= high &&
                  (low < now[i].low || high > now[i].high || now[i].low == now[i].high);
    }
    if (!missed || !(result.outsideShare() > 0.5)) return false;
    tallies.setRanges(index, rangesRound(tally, result.extent));
    return true;
}

}  // namespace larmor
