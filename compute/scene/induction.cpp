#include "scene/induction.h"

#include <algorithm>
#include <cmath>

#include "formula/evaluator.h"
#include "formula/vector_nodes.h"
#include "kernel/math/random.h"

namespace larmor {
namespace {

/// Times of every size, since a scene need not say on which its fields change.
std::vector<double> trialTimes(const Model& model) {
    std::vector<double> times;
    for (int i = -90; i <= 30; ++i) times.push_back(model.direction() * std::pow(1.6, i));
    const double length = model.duration.value_or(std::abs(model.dt.value_or(0)) * double(model.steps));
    constexpr int evenTimes = 101;
    for (int i = 0; i < evenTimes && length > 0; ++i)
        times.push_back(model.direction() * length * (i + 0.5) / evenTimes);
    return times;
}

/// The share of an induction's ∂B/∂t that `spare` cancels, where the particles start.
double shareSupplied(const Model& model, const Graph& graph, const VectorNode& spare, const VectorNode& rate) {
    Evaluator evaluator(graph, std::array{spare[0], spare[1], spare[2], rate[0], rate[1], rate[2]}, model.parameters);
    const auto valueOf = [&](const VectorNode& nodes) {
        return Vec3d{evaluator[nodes[0]], evaluator[nodes[1]], evaluator[nodes[2]]};
    };
    ParticleRandom random(0, 0, 0);
    std::vector<double> shares;
    for (std::size_t trial = 0; const double time : trialTimes(model)) {
        const Population& source = model.sources[trial++ % model.sources.size()];
        evaluator.evaluate(source.file
                               ? source.file->states[std::size_t(random() * double(source.file->states.size() - 1))].x
                               : source.density.positionOf(samplePosition(source.spec.position, random), graph),
                           time);
        const Vec3d change = valueOf(rate);
        if (const double share = -dot(valueOf(spare), change) / dot(change, change); std::isfinite(share))
            shares.push_back(share);
    }
    std::ranges::sort(shares);
    return shares.empty() ? 0 : shares[shares.size() / 2];
}

}  // namespace

void addInducedFields(std::span<const Induction> inductions, Model& model) {
    for (const auto& [magnetic, electric] : inductions) {
        Graph graph = model.field.graph;
        // By Faraday's law, ∇ × E + ∂B/∂t is 0. What the stated fields leave over is meant for another B.
        VectorNode spare = curl(graph, model.stated.electric);
        const bool mayBeSupplied = spare != VectorNode{} && !model.sources.empty();
        if (mayBeSupplied) addTo(graph, spare, rateOf(graph, model.stated.magnetic));
        const VectorNode rate = mayBeSupplied ? rateOf(graph, magnetic) : VectorNode{};
        if (mayBeSupplied && shareSupplied(model, graph, spare, rate) > 0.5) {
            addTo(model.field.graph, model.stated.magnetic, magnetic);  // so any shortfall draws a warning
            continue;
        }
        addTo(model.field.graph, std::span(model.field.components).first<3>(), electric);
        model.potentials.complete = false;
        model.potentials.electric = model.potentials.gravity = Graph::zero;
    }
}

}  // namespace larmor
