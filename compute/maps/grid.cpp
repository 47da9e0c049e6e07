#include "maps/grid.h"
#include "kernel/math/harmonics.h"

#include <cstring>

namespace larmor {
namespace {

using NumberPair [[gnu::vector_size(2 * sizeof(double))]] = double;

/// A weighted sum of rows of nodes. It takes their numbers in pairs, which the compiler does not find for itself.
template <int Nodes>
class RowSum {
public:
    void add(double weight, const Vec3d* row) {
        for (int i = 0; i < pairs; ++i) {
            NumberPair pair;
            std::memcpy(&pair, reinterpret_cast<const char*>(row) + i * sizeof pair, sizeof pair);
            pairs_[i] += weight * pair;
        }
    }

    Vec3d node(int i) const { return {number(3 * i), number(3 * i + 1), number(3 * i + 2)}; }

private:
    static constexpr int pairs = 3 * Nodes / 2;

    double number(int i) const { return pairs_[i / 2][i % 2]; }

    NumberPair pairs_[pairs]{};
};

template <int Reach, int Rank = 3>
Vec3d interpolate(const Grid& grid, const Vec3d& point, const Orders& orders) {
    if constexpr (Rank > 1) {
        if (grid.rank < Rank) return interpolate<Reach, Rank - 1>(grid, point, orders);
    }
    const double along[3]{point.x, point.y, point.z};
    int cell[3]{};
    NodeWeights<Reach, double> weights[3]{{{1}}, {{1}}, {{1}}};
    for (int i = 0; i < Rank; ++i) {
        if (!(along[i] >= -edgeSlack && along[i] <= double(grid.nodes[i] - 1) + edgeSlack)) return notANumber<double>();
        cell[i] = smaller(int(along[i]), grid.nodes[i] - 2);
        weights[i] = NodeWeights<Reach, double>::at(along[i] - cell[i], orders[i]);
    }
    const auto& [u, v, w] = weights;
    const int width = grid.nodes[0] + Reach - 2, depth = grid.nodes[1] + Reach - 2;
    RowSum<Reach> rows;
    for (int k = 0; k < (Rank > 2 ? Reach : 1); ++k) {
        for (int j = 0; j < (Rank > 1 ? Reach : 1); ++j)
            rows.add(v.each[j] * w.each[k], &grid.values[cell[0] + width * (cell[1] + j + depth * (cell[2] + k))]);
    }
    Vec3d sum{};
    for (int i = 0; i < Reach; ++i) sum = sum + u.each[i] * rows.node(i);
    return sum;
}

}  // namespace

Vec3d GridLookup::at(const Vec3d& point, const Orders& orders) const {
    if (const int degree = grid->degree; degree > 0) {
        return sumHarmonics<double>(
            &grid->values[std::size_t(seriesOf(orders[0], orders[1], orders[2])) * nodesInASeries(degree)],
            degree - highestOrder + orders[0] + orders[1] + orders[2], point, 1 / length(point));
    }
    const Vec3d value = grid->cubic ? interpolate<4>(*grid, point, orders) : interpolate<2>(*grid, point, orders);
    return zeroOutside && isnan(value.x) ? Vec3d{} : value;
}

Grid narrowed(Grid grid) {
    for (Vec3d& value : grid.values) value = convert<double>(convert<float>(value));
    grid.narrow = true;
    return grid;
}

}  // namespace larmor
