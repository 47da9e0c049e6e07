#include "tracing/equipotentials.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace larmor {
namespace {

/// The two nodes between which a line passes, and its level.
using Crossing = std::array<long, 3>;

/// Marching squares. Each piece has the higher values on its left, so that one ends where the next begins.
std::map<Crossing, Crossing> piecesOf(std::span<const double> values, long side, double spacing) {
    std::map<Crossing, Crossing> pieces;
    for (long node = 0; node < side * (side - 1); ++node) {
        if (node % side == side - 1) continue;
        const std::array corners{node, node + 1, node + side + 1, node + side};
        std::array<double, 4> levels{};
        std::ranges::transform(corners, levels.begin(),
                               [&](long at) { return std::floor(values[at] / spacing - 0.5); });
        if (!std::ranges::all_of(levels, [](double level) { return std::abs(level) < 1e4; })) continue;
        for (int in = 0; in < 4; ++in) {
            for (auto level = long(levels[in]); level > long(levels[(in + 1) % 4]); --level) {
                int out = (in + 1) % 4;
                while (long(levels[(out + 1) % 4]) < level) out = (out + 1) % 4;
                const auto crossing = [&](int edge) {
                    const auto [low, high] = std::minmax(corners[edge], corners[(edge + 1) % 4]);
                    return Crossing{low, high, level};
                };
                pieces[crossing(in)] = crossing(out);
            }
        }
    }
    return pieces;
}

}  // namespace

std::vector<double> sampleElectrodePotential(const Model& model, double time, const Patch& patch, int side) {
    std::vector<double> values(std::size_t(side) * side, NAN);
    if (!model.electrodes) return values;
    const Electrodes& electrodes = *model.electrodes;
    tbb::parallel_for(tbb::blocked_range(0, side * side, 1024), [&](const tbb::blocked_range<int>& cells) {
        Evaluator evaluator(model.field.graph, {&electrodes.potential, 1}, model.parameters);
        for (int cell = cells.begin(); cell < cells.end(); ++cell) {
            const Vec3d point = patch.middleOf(cell, side);
            if (electrodes.isMetalAt(point)) continue;
            evaluator.evaluate(point, time);
            values[cell] = evaluator[electrodes.potential];
        }
    });
    return values;
}

std::vector<FieldLine> traceContours(std::span<const double> values, const Patch& patch, int side, double spacing) {
    const auto placeOf = [&](long node) { return patch.middleOf(int(node), side); };
    const auto pointOf = [&](const Crossing& crossing) {
        const auto [low, high, level] = crossing;
        const double share = ((double(level) + 0.5) * spacing - values[low]) / (values[high] - values[low]);
        return placeOf(low) + share * (placeOf(high) - placeOf(low));
    };
    std::map<Crossing, Crossing> pieces = piecesOf(values, side, spacing), before;
    for (const auto& [from, to] : pieces) before[to] = from;
    std::vector<FieldLine> lines;
    while (!pieces.empty()) {
        const Crossing any = pieces.begin()->first;
        Crossing at = any;
        while (before.contains(at) && before[at] != any) at = before[at];
        FieldLine& line = lines.emplace_back(FieldLine{pointOf(at)});
        while (const auto piece = pieces.extract(at)) line.push_back(pointOf(at = piece.mapped()));
    }
    return lines;
}

}  // namespace larmor
