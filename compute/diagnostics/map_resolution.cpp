#include "diagnostics/map_resolution.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "formula/calculus.h"
#include "maps/spline.h"
#include "simulation/field_sampler.h"
#include "simulation/quantile.h"

namespace larmor {
namespace {

struct CoarserMap {
    GridLookup lookup;
    std::array<int, 3> strides{1, 1, 1};
};

CoarserMap everyOtherNodeOf(const GridLookup& fine) {
    constexpr int fewestNodes = 7;  // half of which still make a cubic
    CoarserMap coarser{fine};
    Grid grid{fine.grid->rank};
    for (int axis = 0; axis < grid.rank; ++axis) {
        if (fine.grid->nodes[axis] >= fewestNodes) coarser.strides[axis] = 2;
        grid.nodes[axis] = (fine.grid->nodes[axis] - 1) / coarser.strides[axis] + 1;
    }
    if (grid.nodes == fine.grid->nodes) return coarser;
    const auto [across, along, up] = coarser.strides;
    const GridLookup exact{fine.grid};
    for (int z = 0; z < grid.nodes[2]; ++z) {
        for (int y = 0; y < grid.nodes[1]; ++y) {
            for (int x = 0; x < grid.nodes[0]; ++x)
                grid.values.push_back(exact.at({double(x * across), double(y * along), double(z * up)}));
        }
    }
    // Where it falls short of the fine one, it is to give no number.
    coarser.lookup = {std::make_shared<Grid>(fine.grid->cubic ? splineThrough(grid) : std::move(grid))};
    return coarser;
}

/// Returns whether any map has changed.
bool coarsen(FieldGraph& field) {
    Graph& graph = field.graph;
    std::map<double, CoarserMap> maps;
    std::map<NodeId, NodeId> copies{{Graph::zero, Graph::zero}};
    bool changed = false;
    for (const NodeId id : graph.reachableFrom(field.components)) {
        const Node node = graph[id];
        std::array<NodeId, 3> operands{};
        for (int i = 0; i < infoOf(node.op).operands; ++i) operands[i] = copies.at(node.operands[i]);
        // The electrodes' solver reports its own error.
        if (node.op != Op::Sample || graph.grids()[std::size_t(node.value)].grid->endless) {
            copies[id] = infoOf(node.op).operands == 0 ? id : graph.remake(id, operands);
            continue;
        }
        if (!maps.contains(node.value)) maps[node.value] = everyOtherNodeOf(graph.grids()[std::size_t(node.value)]);
        const auto& [lookup, strides] = maps[node.value];
        double scale = 1;
        for (int i = 0; i < 3; ++i) {
            operands[i] = (Symbol(graph, operands[i]) / strides[i]).id;
            scale /= std::pow(strides[i], node.term.orders[i]);
            changed |= strides[i] > 1;
        }
        copies[id] = (scale * Symbol(graph, graph.sample(lookup, operands, node.term))).id;
    }
    for (NodeId& id : field.components) id = copies.at(id);
    return changed;
}

}  // namespace

std::optional<double> interpolationError(const Model& model, std::span<const Probe> places, double time) {
    Model coarse = model;
    if (!coarsen(coarse.field)) return {};
    // At half the spacing a linear map's error is a quarter, and a cubic's, or its slope's, an eighth or less.
    const bool linear =
        std::ranges::none_of(model.field.graph.grids(), [](const GridLookup& map) { return map.grid->cubic; });
    const double errorPerDifference = linear ? 1.0 / 3 : 1.0 / 7;
    FieldSampler exactly(model), roughly(coarse);
    double worst = 0;
    for (const auto member : {&FieldValue::electric, &FieldValue::magnetic}) {
        const auto fieldAt = [&](FieldSampler& sampler, const Probe& place) {
            return sampler.at(place.state.x, time).*member;
        };
        const double typical =
            quantile(places, 0.9, [&](const Probe& place) { return length(fieldAt(exactly, place)); });
        const double difference = quantile(
            places, 0.9, [&](const Probe& place) { return length(fieldAt(exactly, place) - fieldAt(roughly, place)); });
        if (typical > 0) worst = std::max(worst, errorPerDifference * difference / typical);
    }
    return worst;
}

}  // namespace larmor
