#include "diagnostics/census_taker.h"

#include <algorithm>
#include <cmath>

#include "simulation/pacer.h"

namespace larmor {
namespace {

bool isMagnitude(Observable what) {
    using enum Observable;
    const std::array all{AxisDistance, Distance, Speed, PerpendicularVelocity, FieldStrength, Energy, MagneticMoment};
    return std::ranges::find(all, what) != all.end();
}

/// `range` if it still suits what was found, or else one with room to spare.
Interval rangeFor(Observable what, const Interval& range, const Interval& found) {
    if (what == Observable::Pitch) return {0, 180};
    if (what == Observable::Azimuth) return {-180, 180};
    if (found.low > found.high) return range.low < range.high ? range : Interval{0, 1};
    const double size = std::max(std::abs(found.low), std::abs(found.high));
    const double span = size == 0 ? 1 : std::max(found.high - found.low, 0.02 * size);
    if (found.low >= range.low && found.high <= range.high && range.low < range.high &&
        range.high - range.low < 3 * span)
        return range;
    const double middle = (found.low + found.high) / 2;
    const double low = middle - 0.6 * span;
    return {isMagnitude(what) ? std::max(low, 0.0) : low, middle + 0.6 * span};
}

}  // namespace

CensusTaker::CensusTaker(Simulation& simulation, const Observatory& observatory)
    : simulation_(simulation),
      observatory_(observatory),
      program_(observatory.program(int(simulation.model().parameters.size()))),
      coefficients_(program_, simulation.model().parameters, {simulation.plan().scaling.lengthScale}) {}

CensusResult CensusTaker::take(const std::array<Observable, 2>& phaseSpace,
                               const std::array<Interval, CensusAxes>& last) {
    const Axes axes{Observable::Energy, Observable::Pitch, phaseSpace[0], phaseSpace[1]};
    CensusResult result{.ranges = last};
    const std::array<Interval, CensusAxes> found = count(axes, result);
    for (int axis = 0; axis < CensusAxes; ++axis) result.ranges[axis] = rangeFor(axes[axis], last[axis], found[axis]);
    if (result.ranges != last) count(axes, result);
    return result;
}

std::array<Interval, CensusAxes> CensusTaker::count(const Axes& axes, CensusResult& result) {
    std::vector<double> timed;
    coefficients_.appendTimed(simulation_.time(), timed);
    Census census;
    CensusTotals<double> own;
    Pacer pacer(simulation_.backend(), simulation_.float64());
    for (const Population& source : simulation_.model().sources) {
        const auto factor = [&](Observable what) {
            return observatory_.toShown(what) * Observatory::toSi(what, source);
        };
        CensusSpec<double> spec{observatory_.observerOf(source), 1 / simulation_.plan().scaling.lengthScale,
                                axes[AcrossAxis], axes[UpAxis]};
        for (int axis = 0; axis < CensusAxes; ++axis) {
            const auto [low, high] = result.ranges[axis];
            spec.low[axis] = low / factor(axes[axis]);
            spec.slope[axis] = low < high ? factor(axes[axis]) / (high - low) : 0;
        }
        spec.weigher = simulation_.weights().weigherOf(source, simulation_.backend());
        census.totals = {};
        constexpr double ownCost = 1000;  // multiply-adds' worth of time
        pacer.run(source.spec.range.within(simulation_.store().layout.range()), ownCost + program_.code().stepCost(),
                  [&](ParticleRange part) {
                      simulation_.backend().count(simulation_.store(),
                                                  {part, spec, program_.code(), coefficients_.fixed(), timed}, census);
                  });
        for (int i = 0; i < invariantCount; ++i) census.totals.sums[i] *= factor(invariant(i));
        for (int axis = 0; axis < CensusAxes; ++axis) {
            census.totals.least[axis] *= factor(axes[axis]);
            census.totals.most[axis] *= factor(axes[axis]);
        }
        own.merge(census.totals);
    }
    CensusTotals<double> all;
    for (const CensusTotals<double>& part : simulation_.ranks().gather(std::vector{own})) all.merge(part);
    simulation_.ranks().addUp(std::span(census.bins));
    result.bins.resize(censusBins);
    std::ranges::transform(census.bins, result.bins.begin(),
                           [&](auto bin) { return simulation_.weights().weightOf(bin, bin); });
    for (int i = 0; i < invariantCount; ++i) result.means[i] = all.sums[i] / double(all.counts[i]);
    std::array<Interval, CensusAxes> found{};
    for (int axis = 0; axis < CensusAxes; ++axis) found[axis] = {all.least[axis], all.most[axis]};
    return found;
}

}  // namespace larmor
