#pragma once

#include <cstring>

#include "maps/grid.h"

// Interpolation on the host. It is always inlined, so that a caller with wider instructions gets them here too.
namespace larmor {

using NumberPair [[gnu::vector_size(2 * sizeof(double))]] = double;

/// A weighted sum of rows of nodes. It takes their numbers in pairs, which the compiler does not find for itself.
template <class Real, int Nodes>
class RowSum {
public:
    LARMOR_INLINE void add(double weight, const Vec3d* row) {
        for (int i = 0; i < pairs; ++i) {
            NumberPair pair;
            std::memcpy(&pair, reinterpret_cast<const char*>(row) + i * sizeof pair, sizeof pair);
            pairs_[i] += weight * pair;
        }
    }

    LARMOR_INLINE Vec3<Real> node(int i) const { return {number(3 * i), number(3 * i + 1), number(3 * i + 2)}; }

private:
    static constexpr int pairs = 3 * Nodes / 2;

    LARMOR_INLINE Real number(int i) const { return Real(pairs_[i / 2][i % 2]); }

    NumberPair pairs_[pairs]{};
};

/// `Reach` is the nodes that count along an axis: 2 in a linear grid, and 4 in a cubic one.
template <int Rank, int Reach, class Real>
LARMOR_INLINE GridSample<Real> interpolate(const Grid& grid, const Vec3<Real>& point) {
    const Real along[3]{point.x, point.y, point.z};
    int cell[3]{};
    SplineWeights<Real> weights[3]{{{1}, {}}, {{1}, {}}, {{1}, {}}};
    for (int i = 0; i < Rank; ++i) {
        if (!(along[i] >= -edgeSlack && along[i] <= Real(grid.nodes[i] - 1) + edgeSlack))
            return {notANumber<Real>(), notANumber<Real>().x, notANumber<Real>().x};
        cell[i] = smaller(int(along[i]), grid.nodes[i] - 2);
        const Real share = along[i] - Real(cell[i]);
        weights[i] = Reach == 4 ? SplineWeights<Real>::at(share) : SplineWeights<Real>{{1 - share, share}, {}};
    }
    const auto& [u, v, w] = weights;
    constexpr bool slopes = Rank == 2 && Reach == 4;
    const int width = grid.nodes[0] + Reach - 2, depth = grid.nodes[1] + Reach - 2;
    RowSum<Real, Reach> values, rises;
    for (int k = 0; k < (Rank > 2 ? Reach : 1); ++k) {
        for (int j = 0; j < (Rank > 1 ? Reach : 1); ++j) {
            const Vec3d* row = &grid.values[cell[0] + width * (cell[1] + j + depth * (cell[2] + k))];
            values.add(v.value[j] * w.value[k], row);
            if constexpr (slopes) rises.add(v.slope[j], row);
        }
    }
    GridSample<Real> sum{};
    for (int i = 0; i < Reach; ++i) {
        sum.value = sum.value + u.value[i] * values.node(i);
        if constexpr (slopes) {
            sum.slopeU += u.slope[i] * values.node(i).x;
            sum.slopeV += u.value[i] * rises.node(i).x;
        }
    }
    return sum;
}

/// Output k of point i goes to `results[k * stride + i]`.
template <class Real, int Rank = 3>
LARMOR_INLINE void sampleGrid(const GridLookup& lookup, const Vec3<const Real*>& points, int count, Real* results,
                              int stride) {
    const Grid& grid = *lookup.grid;
    if constexpr (Rank > 1) {
        if (grid.rank < Rank) return sampleGrid<Real, Rank - 1>(lookup, points, count, results, stride);
    }
    for (int i = 0; i < count; ++i) {
        const Vec3<Real> point{points.x[i], points.y[i], points.z[i]};
        GridSample<Real> found = grid.cubic ? interpolate<Rank, 4>(grid, point) : interpolate<Rank, 2>(grid, point);
        if (lookup.zeroOutside) found = zeroIfMissing(found);
        results[i] = found.value.x;
        results[stride + i] = found.value.y;
        results[2 * stride + i] = found.value.z;
        results[3 * stride + i] = found.slopeU;
        results[4 * stride + i] = found.slopeV;
    }
}

}  // namespace larmor
