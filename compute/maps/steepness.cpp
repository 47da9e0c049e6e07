#include "maps/steepness.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace larmor {
namespace {

using Indices = std::array<int, 3>;

/// A missing node counts for nothing.
void raiseTo(Vec3d& most, const Vec3d& value) {
    most = {larger(std::abs(value.x), most.x), larger(std::abs(value.y), most.y), larger(std::abs(value.z), most.z)};
}

template <class Visit>
void forEachNode(const Indices& counts, const Visit& visit) {
    for (int z = 0; z < counts[2]; ++z) {
        for (int y = 0; y < counts[1]; ++y) {
            for (int x = 0; x < counts[0]; ++x) visit(Indices{x, y, z});
        }
    }
}

int placeOf(const Indices& node, const Indices& counts) {
    return node[0] + counts[0] * (node[1] + counts[1] * node[2]);
}

/// A spline's derivatives never exceed the differences of its coefficients.
void addDifferences(const Grid& map, int axis, Grid& coarse) {
    Indices stored = map.nodes, next{};
    for (int i = 0; map.cubic && i < map.rank; ++i) stored[i] += 2;
    Indices starts = stored;
    --starts[axis];
    ++next[axis];
    forEachNode(starts, [&](const Indices& node) {
        Indices block{};
        for (int i = 0; i < 3; ++i) block[i] = std::min(node[i] / steepnessSpacing, coarse.nodes[i] - 1);
        const int place = placeOf(node, stored);
        raiseTo(coarse.values[placeOf(block, coarse.nodes)],
                map.values[place + placeOf(next, stored)] - map.values[place]);
    });
}

void widen(Grid& coarse, int axis) {
    constexpr int blocks = steepnessReach / steepnessSpacing + 1;
    const std::vector<Vec3d> own = coarse.values;
    forEachNode(coarse.nodes, [&](const Indices& node) {
        Indices other = node;
        const int last = std::min(node[axis] + blocks, coarse.nodes[axis] - 1);
        for (other[axis] = std::max(node[axis] - blocks, 0); other[axis] <= last; ++other[axis])
            raiseTo(coarse.values[placeOf(node, coarse.nodes)], own[placeOf(other, coarse.nodes)]);
    });
}

Grid measureSteepness(const Grid& map) {
    Grid coarse{map.rank};
    for (int axis = 0; axis < map.rank; ++axis) coarse.nodes[axis] = (map.nodes[axis] - 1) / steepnessSpacing + 2;
    coarse.values.resize(std::size_t(coarse.nodes[0]) * coarse.nodes[1] * coarse.nodes[2]);
    for (int axis = 0; axis < map.rank; ++axis) addDifferences(map, axis, coarse);
    for (int axis = 0; axis < map.rank; ++axis) widen(coarse, axis);
    return coarse;
}

}  // namespace

std::shared_ptr<const Grid> steepnessOf(const std::shared_ptr<const Grid>& map) {
    struct Known {
        std::weak_ptr<const Grid> map;
        std::shared_ptr<const Grid> steepness;
    };
    static std::mutex mutex;
    static std::vector<Known> known;
    const std::scoped_lock lock(mutex);
    std::erase_if(known, [](const Known& each) { return each.map.expired(); });
    for (const Known& each : known) {
        if (each.map.lock() == map) return each.steepness;
    }
    known.push_back({map, std::make_shared<Grid>(measureSteepness(*map))});
    return known.back().steepness;
}

}  // namespace larmor
