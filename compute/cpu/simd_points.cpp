// Lookups that keep no cell. Highway compiles this file once for each instruction set.
#include <algorithm>
#include <cstring>

#include "cpu/simd_rows.h"
#include "kernel/math/harmonics.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_points.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

#include "cpu/lanes.h"

template <class Real>
void sampleHarmonics(const KeptCells<Real>& cells, int lanes, const Vec3<const Real*>& point, Real* results) {
    using Vector = Lanes<Real>;
    const Grid& grid = *cells.lookup.grid;
    for (int lane = 0; lane < lanes; lane += vectorBytes / sizeof(Real)) {
        const auto vectorOf = [&](const Real* row) { return *reinterpret_cast<const Vector*>(row + lane); };
        const Vec3<Vector> place{vectorOf(point.x), vectorOf(point.y), vectorOf(point.z)};
        Vector inverse = place.x * place.x + place.y * place.y + place.z * place.z;
        for (std::size_t i = 0; i < vectorBytes / sizeof(Real); ++i) inverse[i] = inverseSqrt(inverse[i]);
        for (auto term = cells.terms.begin(); term != cells.terms.end(); ++term) {
            const auto [u, v, w] = term->orders;
            if (std::ranges::find(cells.terms, term->orders, &GridTerm::orders) != term) continue;
            const auto [x, y, z] =
                sumHarmonics<Real>(grid.values.data() + seriesOf(u, v, w) * nodesInASeries(grid.degree),
                                   grid.degree - highestOrder + u + v + w, place, inverse);
            for (Real* row = results + lane; const auto& [channel, orders] : cells.terms) {
                if (orders == term->orders) *reinterpret_cast<Vector*>(row) = channel == 0 ? x : channel == 1 ? y : z;
                row += Row<Real>::size;
            }
        }
    }
}

/// A cubic grid of three axes, for points that are in a new cell each time. Its vectors hold one point's nodes, as they
/// lie in memory. `Order` is the highest that is wanted, along all axes together.
template <class Real, int Order>
class PointSampler {
public:
    static constexpr int mostLanes = 32;  // so that its numbers stay in the first-level cache

    PointSampler(const KeptCells<Real>& cells, int lanes)
        : cells_(cells),
          grid_(*cells.lookup.grid),
          lanes_(lanes & -Row<Real>::widestVector),
          steps_{1, grid_.nodes[0] + 2, (grid_.nodes[0] + 2) * (grid_.nodes[1] + 2)} {}

    void sample(const std::array<const Real*, 3>& point, Real* results) {
        for (int axis = 0; axis < 3; ++axis) locate(axis, point[axis]);
        for (int lane = 0; lane < lanes_; ++lane) interpolate(lane);
        const bool zeroOutside = cells_.lookup.zeroOutside;
        for (const auto& [channel, orders] : cells_.terms) {
            const Four* found = found_[seriesOf(orders[0], orders[1], orders[2])];
            for (int lane = 0; lane < lanes_; ++lane) {
                const double value = found[lane][channel];
                results[lane] = zeroOutside && value != value ? 0 : Real(value);
            }
            results += Row<Real>::size;
        }
    }

private:
    using Four [[gnu::vector_size(4 * sizeof(double))]] = double;
    using Unaligned [[gnu::vector_size(4 * sizeof(double)), gnu::aligned(sizeof(double))]] = double;

    void locate(int axis, const Real* along) {
        const auto lastCell = double(grid_.nodes[axis] - 2);
        const int step = steps_[axis];
#pragma GCC ivdep
        for (int lane = 0; lane < lanes_; ++lane) {
            const int cell = int(smaller(larger(double(along[lane]), 0.0), lastCell));
            const double share = along[lane] - double(cell);
            const double kept = ((share >= -edgeSlack) & (share <= 1 + edgeSlack)) ? share : NAN;
            first_[lane] = (axis > 0 ? first_[lane] : 0) + cell * step;
#pragma GCC unroll 3
            for (int order = 0; order <= Order; ++order) {
                const auto weights = NodeWeights<4, double>::at(kept, order);
#pragma GCC unroll 4
                for (int i = 0; i < 4; ++i) weights_[axis][order][i][lane] = weights.each[i];
            }
        }
    }

    HWY_INLINE const Unaligned* lineOf(int lane, int j, int k) const {
        return reinterpret_cast<const Unaligned*>(grid_.values.data() + first_[lane] + j * steps_[1] + k * steps_[2]);
    }

    /// Four nodes along the first axis are three vectors. Each is summed by itself, so that the sums stay in registers.
    HWY_INLINE void interpolate(int lane) {
        Four sums[Order + 1][Order + 1][3];  // by the orders along the last two axes
#pragma GCC unroll 3
        for (int part = 0; part < 3; ++part) {
            Four planes[Order + 1][4];
#pragma GCC unroll 4
            for (int k = 0; k < 4; ++k) {
                const Four nodes[4]{lineOf(lane, 0, k)[part], lineOf(lane, 1, k)[part], lineOf(lane, 2, k)[part],
                                    lineOf(lane, 3, k)[part]};
#pragma GCC unroll 3
                for (int v = 0; v <= Order; ++v) weigh(planes[v][k], nodes, 1, v, lane);
            }
#pragma GCC unroll 9
            for (int pair = 0; pair < (Order + 1) * (Order + 1); ++pair) {
                const int v = pair / (Order + 1), w = pair % (Order + 1);
                if (v + w <= Order) weigh(sums[v][w][part], planes[v], 2, w, lane);
            }
        }
#pragma GCC unroll 27
        for (int code = 0; code < (Order + 1) * (Order + 1) * (Order + 1); ++code) {
            const int u = code % (Order + 1), v = code / (Order + 1) % (Order + 1),
                      w = code / (Order + 1) / (Order + 1);
            if (u + v + w > Order) continue;
            const auto& [a, b, c] = sums[v][w];
            // The fourth number of each belongs to the next node, and is ignored.
            const Four nodes[4]{a, __builtin_shufflevector(a, b, 3, 4, 5, 6), __builtin_shufflevector(b, c, 2, 3, 4, 5),
                                __builtin_shufflevector(c, c, 1, 2, 3, 3)};
            weigh(found_[seriesOf(u, v, w)][lane], nodes, 0, u, lane);
        }
    }

    HWY_INLINE void weigh(Four& sum, const Four (&nodes)[4], int axis, int order, int lane) const {
        const auto& weights = weights_[axis][order];
        sum = weights[0][lane] * nodes[0] + weights[1][lane] * nodes[1] + weights[2][lane] * nodes[2] +
              weights[3][lane] * nodes[3];
    }

    const KeptCells<Real>& cells_;
    const Grid& grid_;
    int lanes_;
    int steps_[3];
    int first_[mostLanes];
    double weights_[3][Order + 1][4][mostLanes];
    Four found_[seriesOf(0, 0, Order) + 1][mostLanes];
};

template <class Real>
void sampleAfresh(const KeptCells<Real>& cells, int lanes, const Vec3<const Real*>& point, Real* results) {
    if (cells.lookup.grid->degree > 0) return sampleHarmonics(cells, lanes, point, results);
    int order = 0;
    for (const GridTerm& term : cells.terms) order = std::max(order, term.orders[0] + term.orders[1] + term.orders[2]);
    constexpr int most = PointSampler<Real, 0>::mostLanes;
    for (int first = 0; first < lanes; first += most) {
        const std::array part{point.x + first, point.y + first, point.z + first};
        const int count = std::min(lanes - first, most);
        if (order == 0) PointSampler<Real, 0>(cells, count).sample(part, results + first);
        if (order == 1) PointSampler<Real, 1>(cells, count).sample(part, results + first);
        if (order == 2) PointSampler<Real, 2>(cells, count).sample(part, results + first);
    }
}

void samplePoints32(const KeptCells<float>& cells, int lanes, const Vec3<const float*>& point, float* results) {
    sampleAfresh(cells, lanes, point, results);
}

void samplePoints64(const KeptCells<double>& cells, int lanes, const Vec3<const double*>& point, double* results) {
    sampleAfresh(cells, lanes, point, results);
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(samplePoints32);
HWY_EXPORT(samplePoints64);

void samplePoints(const KeptCells<float>& cells, int lanes, const Vec3<const float*>& point, float* results) {
    HWY_DYNAMIC_DISPATCH(samplePoints32)(cells, lanes, point, results);
}

void samplePoints(const KeptCells<double>& cells, int lanes, const Vec3<const double*>& point, double* results) {
    HWY_DYNAMIC_DISPATCH(samplePoints64)(cells, lanes, point, results);
}

}  // namespace larmor
#endif
