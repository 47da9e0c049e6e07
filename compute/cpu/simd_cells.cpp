// Interpolation on the CPU. Highway compiles this file once for each instruction set, and picks one at run time.
#include <utility>

#include "cpu/simd_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_cells.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

#include "cpu/lanes.h"

/// `Reach` is the nodes that count along an axis: 2 in a linear grid, and 4 in a cubic one.
template <class Real, int Reach, int Rank>
class CellSampler {
public:
    CellSampler(KeptCells<Real>& cells, int first, int lanes)
        : cells_(cells),
          grid_(*cells.lookup.grid),
          lanes_(lanes & -Row<Real>::widestVector),
          firstNodes_(cells.firstNodes.data() + first),
          nodes_(reinterpret_cast<Vector*>(cells.nodes.data()) + first / width * 3 * cellNodes),
          rowStep_(grid_.nodes[0] + Reach - 2),
          planeStep_(rowStep_ * (grid_.nodes[1] + Reach - 2)) {
        for (const GridTerm& term : cells.terms) channels_ |= 1 << term.channel;
    }

    void sample(const Vec3<const Real*>& point, Real* results) {
        locate({point.x, point.y, point.z});
        int movers[Row<Real>::size + 1];
        int moved = 0;
        for (int lane = 0; lane < lanes_; ++lane) {
            movers[moved] = lane;
            moved += int(found_[lane] != firstNodes_[lane]);
        }
        movers[moved] = lanes_;
        for (int i = 0; i < moved; ++i) prefetch(found_[movers[i]]);
        for (int lane = 0, next = 0; lane < lanes_; lane += width) {
            for (; movers[next] < lane + width; ++next) enter(movers[next]);
            interpolate(lane, results + lane);
        }
    }

private:
    using Vector = Lanes<Real>;
    using Weights = NodeWeights<Reach, Real, Vector>;

    static constexpr int width = vectorBytes / sizeof(Real);
    static constexpr int cellRows = Rank == 3 ? Reach * Reach : Rank == 2 ? Reach : 1;
    static constexpr int cellNodes = Reach * cellRows;

    /// Finds each lane's cell, and how far across it the point lies; beyond the grid that is not a number.
    void locate(const std::array<const Real*, 3>& point) {
        const int steps[3]{1, rowStep_, planeStep_};
        for (int axis = 0; axis < Rank; ++axis) {
            const auto lastCell = Real(grid_.nodes[axis] - 2);
            const Real* along = point[axis];
#pragma GCC ivdep
            for (int lane = 0; lane < lanes_; ++lane) {
                const int cell = int(smaller(larger(along[lane], Real(0)), lastCell));
                const Real share = along[lane] - Real(cell);
                shares_[axis].lane[lane] = ((share >= -edgeSlack) & (share <= 1 + edgeSlack)) ? share : Real(NAN);
                found_[lane] = (axis > 0 ? found_[lane] : 0) + cell * steps[axis];
            }
        }
    }

    const Vec3d* rowOf(int firstNode, int row) const {
        return grid_.values.data() + firstNode + row % Reach * rowStep_ + row / Reach * planeStep_;
    }

    void prefetch(int firstNode) const {
#pragma GCC unroll 16
        for (int row = 0; row < cellRows; ++row) {
            __builtin_prefetch(rowOf(firstNode, row));
            __builtin_prefetch(&rowOf(firstNode, row)[Reach - 1].z);
        }
    }

    void enter(int lane) {
        const int firstNode = firstNodes_[lane] = found_[lane];
        Real* kept = reinterpret_cast<Real*>(nodes_ + lane / width * 3 * cellNodes) + lane % width;
        for (int channel = 0; channel < 3; ++channel, kept += cellNodes * width) {
            if ((channels_ >> channel & 1) == 0) continue;
#pragma GCC unroll 16
            for (int row = 0; row < cellRows; ++row) {
                const double* numbers = reinterpret_cast<const double*>(rowOf(firstNode, row)) + channel;
#pragma GCC unroll 4
                for (int i = 0; i < Reach; ++i) kept[(Reach * row + i) * width] = Real(numbers[3 * i]);
            }
        }
    }

    /// Sums over the first `Axes` axes.
    template <int Axes>
    HWY_INLINE static Vector weighted(const Vector* nodes, const Weights* weights) {
        if constexpr (Axes == 0) {
            return *nodes;
        } else {
            constexpr int stride = Axes == 3 ? Reach * Reach : Axes == 2 ? Reach : 1;
            Vector sum = weights[Axes - 1].each[0] * weighted<Axes - 1>(nodes, weights);
#pragma GCC unroll 4
            for (int i = 1; i < Reach; ++i)
                sum += weights[Axes - 1].each[i] * weighted<Axes - 1>(nodes + i * stride, weights);
            return sum;
        }
    }

    HWY_INLINE void interpolate(int lane, Real* results) const {
        const Vector* nodes = nodes_ + lane / width * 3 * cellNodes;
        Weights weights[Rank]{};
        Orders orders{-1, -1, -1};
        for (const GridTerm& term : cells_.terms) {
#pragma GCC unroll 3
            for (int axis = 0; axis < Rank; ++axis) {
                if (std::exchange(orders[axis], term.orders[axis]) != term.orders[axis])
                    weights[axis] =
                        Weights::at(*reinterpret_cast<const Vector*>(shares_[axis].lane + lane), orders[axis]);
            }
            Vector value = weighted<Rank>(nodes + term.channel * cellNodes, weights);
            if (cells_.lookup.zeroOutside) value = value >= -Real(INFINITY) ? value : Vector{};
            *reinterpret_cast<Vector*>(results) = value;
            results += Row<Real>::size;
        }
    }

    const KeptCells<Real>& cells_;
    const Grid& grid_;
    int lanes_;
    int* firstNodes_;
    Vector* nodes_;
    int rowStep_, planeStep_;
    int channels_ = 0;  ///< a bit for each that is read
    int found_[Row<Real>::size];
    Row<Real> shares_[Rank];
};

template <class Real, int Rank = 3>
void sampleCells(KeptCells<Real>& cells, int first, int lanes, const Vec3<const Real*>& point, Real* results) {
    if constexpr (Rank > 1) {
        if (cells.lookup.grid->rank < Rank) return sampleCells<Real, Rank - 1>(cells, first, lanes, point, results);
    }
    if (cells.lookup.grid->cubic) return CellSampler<Real, 4, Rank>(cells, first, lanes).sample(point, results);
    CellSampler<Real, 2, Rank>(cells, first, lanes).sample(point, results);
}

void sampleFloat32(KeptCells<float>& cells, int first, int lanes, const Vec3<const float*>& point, float* results) {
    sampleCells(cells, first, lanes, point, results);
}

void sampleFloat64(KeptCells<double>& cells, int first, int lanes, const Vec3<const double*>& point, double* results) {
    sampleCells(cells, first, lanes, point, results);
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(sampleFloat32);
HWY_EXPORT(sampleFloat64);

void sampleRows(KeptCells<float>& cells, int first, int lanes, const Vec3<const float*>& point, float* results) {
    HWY_DYNAMIC_DISPATCH(sampleFloat32)(cells, first, lanes, point, results);
}

void sampleRows(KeptCells<double>& cells, int first, int lanes, const Vec3<const double*>& point, double* results) {
    HWY_DYNAMIC_DISPATCH(sampleFloat64)(cells, first, lanes, point, results);
}

}  // namespace larmor
#endif
