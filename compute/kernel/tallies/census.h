#pragma once

#include "kernel/births/listing.h"
#include "kernel/tallies/observables.h"

// One pass over the live particles that sums their invariants and fills the histograms.
namespace larmor {

/// Energy, total energy, magnetic moment and canonical momentum.
constexpr int invariantCount = 4;

LARMOR_INLINE constexpr Observable invariant(int index) {
    return Observable(int(Observable::Energy) + index);
}

enum CensusAxis { EnergyAxis, PitchAxis, AcrossAxis, UpAxis, CensusAxes };

constexpr int histogramBins = 90;
constexpr int phaseSpaceBins = 96;  ///< along each side; all bins together fit in a block's shared memory
constexpr int censusBins = 2 * histogramBins + phaseSpaceBins * phaseSpaceBins;

template <class Real>
struct CensusSpec {
    Observer<Real> observer;
    Real inverseLengthScale;
    Observable across, up;  ///< of the phase space
    Real low[CensusAxes];
    Real slope[CensusAxes];  ///< 1 over the range
    Weigher weigher;

    LARMOR_INLINE Count weightOf(Count id) const { return weigher.quanta > 0 ? weigher(id) : 1; }
};

template <class Real>
struct CensusTotals {
    double sums[invariantCount]{};
    Count counts[invariantCount]{};  ///< the weight of the finite values
    Real least[CensusAxes]{unreached, unreached, unreached, unreached};
    Real most[CensusAxes]{-unreached, -unreached, -unreached, -unreached};

    static constexpr Real unreached = Real(sizeof(Real) == sizeof(float) ? 3e38 : 1e308);

    /// Counts a particle in, and calls `count(bin)` for each histogram.
    template <class CountBin>
    LARMOR_INLINE void add(const CensusSpec<Real>& spec, const Particle<Real>& p, const Surroundings<Real>& field,
                           Count weight, const CountBin& count) {
        for (int i = 0; i < invariantCount; ++i) {
            const Real value = spec.observer(invariant(i), p, field);
            if (value * Real(0) != 0) continue;
            sums[i] += double(weight) * value;
            counts[i] += weight;
        }
        const auto binOf = [&](CensusAxis axis, Observable what, int bins) {
            const Real value = spec.observer(what, p, field);
            if (value * Real(0) != 0) return -1;
            least[axis] = smaller(least[axis], value);
            most[axis] = larger(most[axis], value);
            const Real share = (value - spec.low[axis]) * spec.slope[axis];
            constexpr Real rounding = Real(1e-6);  // 180° belongs to the last bin
            return share >= 0 && share <= 1 + rounding ? smaller(int(share * Real(bins)), bins - 1) : -1;
        };
        const int energy = binOf(EnergyAxis, Observable::Energy, histogramBins);
        const int pitch = binOf(PitchAxis, Observable::Pitch, histogramBins);
        const int column = binOf(AcrossAxis, spec.across, phaseSpaceBins);
        const int row = binOf(UpAxis, spec.up, phaseSpaceBins);
        if (energy >= 0) count(energy);
        if (pitch >= 0) count(histogramBins + pitch);
        if (column >= 0 && row >= 0) count(2 * histogramBins + row * phaseSpaceBins + column);
    }

    template <class Other>
    LARMOR_INLINE void merge(const CensusTotals<Other>& other) {
        for (int i = 0; i < invariantCount; ++i) {
            sums[i] += other.sums[i];
            counts[i] += other.counts[i];
        }
        for (int axis = 0; axis < CensusAxes; ++axis) {
            if (other.least[axis] > other.most[axis]) continue;
            least[axis] = smaller(least[axis], Real(other.least[axis]));
            most[axis] = larger(most[axis], Real(other.most[axis]));
        }
    }
};

}  // namespace larmor
