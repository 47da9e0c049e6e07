#pragma once

#include "kernel/births/listing.h"
#include "kernel/motion/kinematics.h"

// The particles' own charge on a grid, and its potential in open space by Hockney's method: a convolution, by Fourier
// transforms over twice the grid.
namespace larmor {

/// The nodes along each axis. The first runs fastest.
struct GridShape {
    int x, y, z;

    LARMOR_INLINE int size() const { return x * y * z; }
    LARMOR_INLINE int indexOf(int i, int j, int k) const { return i + x * (j + y * k); }
    LARMOR_INLINE Vec3<int> nodeAt(int index) const { return {index % x, index / x % y, index / x / y}; }

    bool operator==(const GridShape&) const = default;
};

/// Whole numbers add up alike in any order. All the charge there is, counted without its signs, is this many.
constexpr double chargeQuanta = 0x1p60;

/// How the particles of one source are shared among the nodes round them.
template <class Real>
struct ChargeDeposit {
    GridShape shape;
    Vec3<Real> origin;
    Vec3<Real> perCell[3];  ///< each axis, over its cell's length
    Real lead;              ///< each is taken to where it will be after this time
    double then;            ///< the time that this makes it
    Real inverseC2;
    Real quanta;         ///< of a weight of 1
    Vec3<Real> current;  ///< if not 0, a second grid follows, where each counts for its velocity's product with this
    Weigher weigher;

    /// Of all its grids.
    LARMOR_INLINE int nodes() const { return (current != Vec3<Real>{} ? 2 : 1) * shape.size(); }

    /// One particle's eight nodes may be shared among four `Threads`, of which this is one. Then each node has two
    /// sums: its own, and one for the next node along y. So a face of a cell lies in one piece of memory.
    template <int Threads = 1>
    LARMOR_INLINE void add(const ParticleArrays<Real>& arrays, Count id, unsigned long long* sums,
                           int thread = 0) const {
        Real flight = lead;
        if (const Status status = arrays.status[id]; status != Status::Alive) {
            if (status != Status::Waiting || !((then - arrays.birthTime[id]) * lead > 0)) return;
            flight = Real(then - arrays.birthTime[id]);
        }
        const Particle<Real> p = arrays.load(id);
        const Vec3<Real> v = velocity(p.u, inverseC2), offset = (p.x - origin) + flight * v;
        const Vec3<Real> at{dot(offset, perCell[0]), dot(offset, perCell[1]), dot(offset, perCell[2])};
        if (!(at.x >= 0 && at.x < Real(shape.x - 1) && at.y >= 0 && at.y < Real(shape.y - 1) && at.z >= 0 &&
              at.z < Real(shape.z - 1)))
            return;
        const Vec3<int> node = convert<int>(at);
        const Vec3<Real> share = at - convert<Real>(node);
        const Real own = quanta * Real(weigher.unrounded(id)), flow = dot(v, current);
        LARMOR_UNROLL
        for (int corner = 0; corner < 8; corner += Threads) {
            const int j = (corner + thread) % 2, i = (corner + thread) / 2 % 2, k = corner / 4;
            const Real part = own * (i != 0 ? share.x : 1 - share.x) * (j != 0 ? share.y : 1 - share.y) *
                              (k != 0 ? share.z : 1 - share.z);
            const int index = shape.indexOf(node.x + i, node.y, node.z + k);
            unsigned long long* sum = sums + (Threads == 1 ? index + j * shape.x : 2 * index + j);
            addAtomically(*sum, Count(part));
            if (flow != 0) addAtomically(sum[(Threads == 1 ? 1 : 2) * shape.size()], Count(part * flow));
        }
    }

    template <class To>
    LARMOR_INLINE ChargeDeposit<To> as() const {
        return {shape,
                convert<To>(origin),
                {convert<To>(perCell[0]), convert<To>(perCell[1]), convert<To>(perCell[2])},
                To(lead),
                then,
                To(inverseC2),
                To(quanta),
                convert<To>(current),
                weigher};
    }
};

/// The potential Σ q/r, of charges that are shares of `chargeQuanta`.
struct PoissonProblem {
    GridShape shape;
    Vec3d cell;  ///< whose volume is 1

    /// For a table of `antiderivativeAt`.
    LARMOR_INLINE GridShape corners() const { return {shape.x + 2, shape.y + 2, shape.z + 2}; }

    /// Of 1/r, by x, y and z, at the lowest corner of the cell round a node.
    LARMOR_INLINE double antiderivativeAt(const Vec3<int>& node) const {
        const double x = (node.x - 0.5) * cell.x, y = (node.y - 0.5) * cell.y, z = (node.z - 0.5) * cell.z;
        const double r = sqrt(x * x + y * y + z * z);
        const auto term = [r](double a, double b, double c) {
            return b * c * asinh(a / sqrt(b * b + c * c)) - a * a / 2 * atan(b * c / (a * r));
        };
        return term(x, y, z) + term(y, z, x) + term(z, x, y);
    }

    /// The mean of 1/r over a cell, which stays right however long or flat that is. The node is of the doubled grid.
    LARMOR_INLINE float greenAt(const Vec3<int>& node, const double* table) const {
        const Vec3<int> own{smaller(node.x, 2 * shape.x - node.x), smaller(node.y, 2 * shape.y - node.y),
                            smaller(node.z, 2 * shape.z - node.z)};
        double sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const int i = corner % 2, j = corner / 2 % 2, k = corner / 4;
            sum += ((i + j + k) % 2 == 1 ? 1 : -1) * table[corners().indexOf(own.x + i, own.y + j, own.z + k)];
        }
        return float(sum);
    }

    /// Sharing, differences and interpolation blur the force, with a variance of about 0.62 of a cell squared. This
    /// factor of a wave of the doubled grid undoes that, and the scale of the two transforms.
    LARMOR_INLINE float gainAt(const Vec3<int>& wave) const {
        const auto along = [](int number, int nodes) {
            const float sine = sin(1.5707963F * float(number) / float(nodes));
            return (1 + 1.25F * sine * sine) / float(2 * nodes);
        };
        return along(wave.x, shape.x) * along(wave.y, shape.y) * along(wave.z, shape.z);
    }

    bool operator==(const PoissonProblem&) const = default;
};

LARMOR_INLINE float chargeOf(unsigned long long sum) {
    return float(Count(sum)) * float(1 / chargeQuanta);
}

/// By how much a potential falls in a cell, along each axis.
LARMOR_INLINE Vec3<float> fallAt(const float* potential, const GridShape& shape, int index) {
    const Vec3<int> node = shape.nodeAt(index);
    const auto along = [&](int own, int nodes, int stride) {
        const int before = int(own > 0), after = int(own < nodes - 1);
        return (potential[index - before * stride] - potential[index + after * stride]) / float(before + after);
    };
    return {along(node.x, shape.x, 1), along(node.y, shape.y, shape.x), along(node.z, shape.z, shape.x * shape.y)};
}

}  // namespace larmor
