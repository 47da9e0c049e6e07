#pragma once

#include "kernel/math/harmonics.h"
#include "kernel/math/interpolation.h"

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
template <class Real, int Rank, bool Small>
class LinearCell {
public:
    __device__ __forceinline__ void moveTo(const GridView<Real>& grid, const Vec3<Real>& point, CellGate& gate) {
        share_ = place_.moveTo(grid, point, gate, [&](int x, int y, int z) {
            const unsigned first = x + grid.nodes[0] * (y + grid.nodes[1] * z);
            for (int i = 0; i < edges; ++i) {
                const PaddedNode<Real>* node =
                    grid.values + (first + grid.nodes[0] * (i % 2 + grid.nodes[1] * (i / 2)));
                start_[i] = loadNode<Small>(node);
                change_[i] = loadNode<Small>(node + 1) - start_[i];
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
template <class Real, int Rank>
class CubicCell {
public:
    __device__ __forceinline__ void moveTo(const GridView<Real>& grid, const Vec3<Real>& point, CellGate& gate) {
        share_ = place_.moveTo(grid, point, gate, [&](int x, int y, int z) {
            first_ = grid.values + (x + (grid.nodes[0] + 2) * (y + (grid.nodes[1] + 2) * z));
#pragma unroll
            for (int i = 0; keeps && i < 4 * rows; ++i) kept_[i] = fetch(grid, i / 4, i % 4);
        });
    }

    template <int U, int V, int W>
    __device__ __forceinline__ Vec3<Real> at(const GridView<Real>& grid) const {
        using Weights = NodeWeights<4, Real>;
        const Weights u = Weights::at(share_.x, U);
        const Weights v = Rank > 1 ? Weights::at(share_.y, V) : Weights{{1}};
        const Weights w = Rank > 2 ? Weights::at(share_.z, W) : Weights{{1}};
        Vec3<Real> sum{};
#pragma unroll
        for (int row = 0; row < rows; ++row) {
            Vec3<Real> value{};
            for (int i = 0; i < 4; ++i) value = value + u.each[i] * (keeps ? kept_[4 * row + i] : fetch(grid, row, i));
            sum = sum + (v.each[row % 4] * w.each[row / 4]) * value;
        }
        return sum;
    }

private:
    static constexpr int rows = 1 << 2 * (Rank - 1);
    static constexpr bool keeps = 3 * rows * sizeof(Real) <= 192;  // of a thread's 255 registers

    __device__ __forceinline__ Vec3<Real> fetch(const GridView<Real>& grid, int row, int i) const {
        return loadNode(first_ + (grid.nodes[0] + 2) * (row % 4 + (grid.nodes[1] + 2) * (row / 4)) + i);
    }

    CellPlace<Real, Rank> place_;
    Vec3<Real> share_{};
    const PaddedNode<Real>* first_ = nullptr;
    Vec3<Real> kept_[keeps ? 4 * rows : 1]{};
};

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
