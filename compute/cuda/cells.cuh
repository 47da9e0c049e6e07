#pragma once

#include "kernel/math/harmonics.h"
#include "kernel/math/interpolation.h"
#include "kernel/math/outputs.h"

// Interpolation on the GPU. A particle takes many steps to cross a cell, so its thread keeps the cell's nodes. Some
// thread of a warp enters a new cell at nearly every step, so entering must take few instructions too.
namespace larmor {

/// With `WholeLine`, a miss brings the node's neighbours into the L2 cache too.
template <bool WholeLine = false>
__device__ __forceinline__ Vec3<float> loadNode(const PaddedNode<float>* node) {
    float4 all;
#if __CUDA_ARCH__ >= 750
    if constexpr (WholeLine)
        asm("ld.global.nc.L2::128B.v4.f32 {%0, %1, %2, %3}, [%4];"
            : "=f"(all.x), "=f"(all.y), "=f"(all.z), "=f"(all.w)
            : "l"(node));
    else
#endif
        all = __ldg(reinterpret_cast<const float4*>(node));
    return {all.x, all.y, all.z};
}

template <bool WholeLine = false>
__device__ __forceinline__ Vec3<double> loadNode(const PaddedNode<double>* node) {
    return {node->x, node->y, node->z};
}

__device__ __forceinline__ Vec3<float> loadNode(const PairNode<float>* node) {
    const float2 pair = __ldg(reinterpret_cast<const float2*>(node));
    return {pair.x, pair.y, 0};
}

__device__ __forceinline__ Vec3<double> loadNode(const PairNode<double>* node) {
    const double2 pair = __ldg(reinterpret_cast<const double2*>(node));
    return {pair.x, pair.y, 0};
}

/// In two loads, which need no register for the padding.
__device__ __forceinline__ Vec3<float> loadTightly(const PaddedNode<float>* node) {
    const float2 pair = __ldg(reinterpret_cast<const float2*>(node));
    return {pair.x, pair.y, __ldg(&node->z)};
}

/// As unsigned numbers, these are below those of 1 only for values from 0 to under 1.
__device__ __forceinline__ unsigned leadingBits(float value) {
    return __float_as_uint(value);
}
__device__ __forceinline__ unsigned leadingBits(double value) {
    return unsigned(__double2hiint(value));
}

/// Rounds down a value that is not negative, and returns it as an index too. A sum is faster than a conversion.
__device__ __forceinline__ int roundDown(float& value) {
    constexpr float shift = 0x1p23F;
    const float shifted = __fadd_rd(value, shift);
    value = shifted - shift;
    return int(leadingBits(shifted) - leadingBits(shift));
}

__device__ __forceinline__ int roundDown(double& value) {
    constexpr double shift = 0x1p52;
    const double shifted = __dadd_rd(value, shift);
    value = shifted - shift;
    return __double2loint(shifted);
}

/// `x`, if the point lies beyond its cell by no more than rounding. Out of line, or every new cell would pay for the
/// test.
template <class Real>
__device__ __noinline__ Real onEdgeOrMissing(Real x, Real y, Real z) {
    const auto near = [](Real share) { return share >= -edgeSlack && share <= 1 + edgeSlack; };
    return near(x) && near(y) && near(z) ? x : notANumber<Real>().x;
}

/// While it is shut, a thread that has left its cell fetches no other, and its sample means nothing.
struct CellGate {
    bool open = true;
    bool waiting = false;
    bool fresh = false;  ///< no cell is kept yet, which the compiler cannot see for itself
};

/// How often to differentiate along each axis.
template <int U, int V, int W>
struct Derivative {};

/// Those derivatives, in that order.
template <class Cell, class Real, int... U, int... V, int... W>
__device__ __forceinline__ Outputs<Vec3<Real>, sizeof...(U)> sumsOf(const Cell& cell, const GridView<Real>& grid,
                                                                    Derivative<U, V, W>... /*wanted*/) {
    return {{cell.template at<U, V, W>(grid)...}};
}

/// Which cell a thread is in.
template <class Real, int Rank>
class CellPlace {
public:
    /// Returns how far across its cell a point lies. If that cell is new, calls `enter` with its three indices.
    template <class Enter>
    __device__ __forceinline__ Vec3<Real> moveTo(const GridView<Real>& grid, const Vec3<Real>& point, CellGate& gate,
                                                 const Enter& enter) {
        const Real along[3]{point.x, point.y, point.z};
        Real share[3]{};
        const auto isInCell = [&] {
            unsigned farthest = 0;
            for (int i = 0; i < Rank; ++i) {
                share[i] = along[i] - origin_[i];
                farthest = larger(farthest, leadingBits(share[i]));
            }
            return farthest < leadingBits(Real(1));
        };
        if (!gate.open) {
            gate.waiting |= !isInCell();
        } else if (gate.fresh || !isInCell()) {
            int cell[3]{};
            for (int i = 0; i < Rank; ++i) {
                origin_[i] = fmin(fmax(along[i], Real(0)), grid.lastCell[i]);
                cell[i] = roundDown(origin_[i]);
            }
            enter(cell[0], cell[1], cell[2]);
            if (!isInCell()) share[0] = onEdgeOrMissing(share[0], share[1], share[2]);
        }
        return {share[0], share[1], share[2]};
    }

private:
    Real origin_[3]{notANumber<Real>().x};
};

/// The straight line from `start` by `change`, at `share` of the way, differentiated `Order` times.
template <int Order, class Real>
__device__ __forceinline__ Vec3<Real> alongLine(const Vec3<Real>& start, const Vec3<Real>& change, Real share) {
    if constexpr (Order == 0) return start + share * change;
    return (Real(Order == 1) + 0 * share) * change;  // so that a share that is not a number still shows
}

/// A `Small` grid nearly fits in the L2 cache, and gains 2% from whole lines. A large one would lose 17%.
template <class Real, int Rank, class Node, bool Small>
class LinearCell {
public:
    __device__ __forceinline__ void moveTo(const GridView<Real>& grid, const Vec3<Real>& point, CellGate& gate) {
        share_ = place_.moveTo(grid, point, gate, [&](int x, int y, int z) {
            const unsigned first = x + grid.nodes[0] * (y + grid.nodes[1] * z);
            for (int i = 0; i < edges; ++i) {
                const auto* node = reinterpret_cast<const Node*>(grid.values) +
                                   (first + grid.nodes[0] * (i % 2 + grid.nodes[1] * (i / 2)));
                start_[i] = convert<Real>(loadNode<Small>(node));
                change_[i] = convert<Real>(loadNode<Small>(node + 1)) - start_[i];
            }
        });
    }

    /// Differentiated that often along each axis.
    template <int U, int V, int W>
    __device__ __forceinline__ Vec3<Real> at(const GridView<Real>& /*grid*/) const {
        Vec3<Real> value[edges];
        for (int i = 0; i < edges; ++i) value[i] = alongLine<U>(start_[i], change_[i], share_.x);
        for (int i = 0; i < edges / 2; ++i)
            value[i] = alongLine<V>(value[2 * i], value[2 * i + 1] - value[2 * i], share_.y);
        if constexpr (Rank == 3) value[0] = alongLine<W>(value[0], value[1] - value[0], share_.z);
        return value[0];
    }

private:
    static constexpr int edges = 1 << (Rank - 1);  // along the first axis

    CellPlace<Real, Rank> place_;
    Vec3<Real> share_{};
    Vec3<Real> start_[edges]{}, change_[edges]{};
};

/// A cubic spline. The grid holds its coefficients, with one more at either end of each axis.
template <class Real, int Rank, class Node>
class CubicCell {
public:
    __device__ __forceinline__ void moveTo(const GridView<Real>& grid, const Vec3<Real>& point, CellGate& gate) {
        share_ = place_.moveTo(grid, point, gate, [&](int x, int y, int z) {
            first_ =
                reinterpret_cast<const Node*>(grid.values) + (x + (grid.nodes[0] + 2) * (y + (grid.nodes[1] + 2) * z));
#pragma unroll
            for (int i = 0; keeps && i < 4 * rows; ++i) kept_[i] = fetch(grid, i / 4, i % 4);
        });
    }

    /// Each row serves all the derivatives before the next is fetched, or the nodes would not fit in registers.
    template <int... U, int... V, int... W>
    __device__ __forceinline__ friend Outputs<Vec3<Real>, sizeof...(U)> sumsOf(const CubicCell& cell,
                                                                               const GridView<Real>& grid,
                                                                               Derivative<U, V, W>... /*wanted*/) {
        using Weights = NodeWeights<4, Real>;
        constexpr int count = sizeof...(U), across = Rank > 1 ? 4 : 1;
        const Weights u[]{Weights::at(cell.share_.x, U)...};
        const Weights v[]{(Rank > 1 ? Weights::at(cell.share_.y, V) : Weights{{1}})...};
        const Weights w[]{(Rank > 2 ? Weights::at(cell.share_.z, W) : Weights{{1}})...};
        Vec3<Real> planes[count];
        Outputs<Vec3<Real>, count> sums;
#pragma unroll
        for (int row = 0; row < rows; ++row) {
            Vec3<Real> nodes[4];
            for (int i = 0; i < 4; ++i) nodes[i] = keeps ? cell.kept_[4 * row + i] : cell.fetch(grid, row, i);
#pragma unroll
            for (int n = 0; n < count; ++n) {
                Vec3<Real> value = u[n].each[0] * nodes[0];
                for (int i = 1; i < 4; ++i) value = value + u[n].each[i] * nodes[i];
                planes[n] = row % 4 == 0 ? v[n].each[0] * value : planes[n] + v[n].each[row % 4] * value;
                if (row % 4 + 1 == across)
                    sums.each[n] = row < 4 ? w[n].each[0] * planes[n] : sums.each[n] + w[n].each[row / 4] * planes[n];
            }
        }
        return sums;
    }

private:
    static constexpr int rows = 1 << 2 * (Rank - 1);
    static constexpr bool keeps = Rank < 3;  // or they would not fit in registers

    __device__ __forceinline__ Vec3<Real> fetch(const GridView<Real>& grid, int row, int i) const {
        return convert<Real>(loadNode(first_ + (grid.nodes[0] + 2) * (row % 4 + (grid.nodes[1] + 2) * (row / 4)) + i));
    }

    CellPlace<Real, Rank> place_;
    Vec3<Real> share_{};
    const Node* first_ = nullptr;
    Vec3<Real> kept_[keeps ? 4 * rows : 1]{};
};

// A guiding centre leaps cells, so its kernel has no use for this.
#ifndef LARMOR_OF_CENTRES
/// In three dimensions, a step along y or z keeps 12 of the 16 rows of nodes. So each row has a fixed slot, which is
/// its indices modulo 4. A thread fetches only the slots whose row has changed, and turns its weights to match.
template <>
class CubicCell<float, 3, PaddedNode<float>> {
public:
    __device__ __forceinline__ void moveTo(const GridView<float>& grid, const Vec3<float>& point, CellGate& gate) {
        share_ = place_.moveTo(grid, point, gate, [&](int x, int y, int z) {
            const int rowLength = grid.nodes[0] + 2, planeSize = rowLength * (grid.nodes[1] + 2);
#pragma unroll
            for (int row = 0; row < 16; ++row) {
                const int j = y + ((row % 4 - y) & 3), k = z + ((row / 4 - z) & 3);
                const bool isNew =
                    gate.fresh | (x != cell_.x) | (unsigned(j - cell_.y) > 3) | (unsigned(k - cell_.z) > 3);
                const PaddedNode<float>* first = grid.values + unsigned(x + j * rowLength + k * planeSize);
#pragma unroll
                for (int i = 0; i < 4; ++i) {
                    if (isNew) kept_[4 * row + i] = loadTightly(first + i);
                }
            }
            cell_ = {x, y, z};
        });
    }

    template <int U, int V, int W>
    __device__ __forceinline__ Vec3<float> at(const GridView<float>& /*grid*/) const {
        const Weights u = Weights::at(share_.x, U), v = bySlot(Weights::at(share_.y, V), cell_.y),
                      w = bySlot(Weights::at(share_.z, W), cell_.z);
        Vec3<float> sum{};
#pragma unroll
        for (int row = 0; row < 16; ++row) {
            Vec3<float> value = u.each[0] * kept_[4 * row];
            for (int i = 1; i < 4; ++i) value = value + u.each[i] * kept_[4 * row + i];
            sum = sum + (v.each[row % 4] * w.each[row / 4]) * value;
        }
        return sum;
    }

private:
    using Weights = NodeWeights<4, float>;

    __device__ __forceinline__ static Weights bySlot(const Weights& weights, int cell) {
        const auto& [a, b, c, d] = weights.each;
        const bool one = (cell & 1) != 0, two = (cell & 2) != 0;
        const float e = one ? d : a, f = one ? a : b, g = one ? b : c, h = one ? c : d;
        return {{two ? g : e, two ? h : f, two ? e : g, two ? f : h}};
    }

    CellPlace<float, 3> place_;
    Vec3<float> share_{};
    Vec3<int> cell_{-1, 0, 0};
    Vec3<float> kept_[64]{};
};
#endif

/// Series of solid harmonics, which are looked up as a grid is. `Degree` is that of their second derivatives.
template <class Real, int Degree>
class HarmonicCell {
public:
    __device__ __forceinline__ void moveTo(const GridView<Real>& /*grid*/, const Vec3<Real>& point,
                                           CellGate& /*gate*/) {
        point_ = point;
    }

    template <int U, int V, int W>
    __device__ __forceinline__ Vec3<Real> at(const GridView<Real>& grid) const {
        return sumHarmonics<Real>(grid.values + seriesOf(U, V, W) * nodesInASeries(Degree), Degree - 2 + U + V + W,
                                  point_, inverseSqrt(dot(point_, point_)));
    }

private:
    Vec3<Real> point_{};
};

}  // namespace larmor
