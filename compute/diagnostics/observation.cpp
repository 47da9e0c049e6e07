#include "diagnostics/observation.h"

#include <cmath>

#include "diagnostics/symmetry.h"

namespace larmor {
namespace {

Surroundings<NodeId> surroundingsIn(Graph& graph, const Model& model, const std::optional<Symmetry<double>>& symmetry) {
    const Symmetry<double> motion = symmetry.value_or(Symmetry<double>{});
    // The motion is linear in the position: its value at the origin, and a slope along each axis.
    const auto componentsOf = [](const Vec3d& v) { return std::array{v.x, v.y, v.z}; };
    const std::array slopes{cross(motion.spin, {1, 0, 0}), cross(motion.spin, {0, 1, 0}),
                            cross(motion.spin, {0, 0, 1})};
    NodeId chi = Graph::zero;
    for (int i = 0; i < 3; ++i) {
        NodeId along = graph.constant(componentsOf(motion.at({}))[i]);
        for (int k = 0; k < 3; ++k)
            along = graph.make(Op::Add, along, (componentsOf(slopes[k])[i] * Symbol{graph, Graph::x + k}).id);
        chi = graph.make(Op::Add, chi, graph.make(Op::Multiply, along, model.potentials.vector[i]));
    }
    return {named<Vec3<NodeId>>(model.field.components, 3), model.potentials.electric, model.potentials.gravity, chi};
}

}  // namespace

TableColumn timeColumn(const Model& model) {
    return {"t", "time", model.normalized ? "" : "s"};
}

Observatory::Observatory(const Model& model, const Plan& plan)
    : inverseC2_(model.inverseC2()),
      energyUnit_(model.energyUnit()),
      normalized_(model.normalized),
      symmetry_(findSymmetry(model, plan)),
      graph_(model.field.graph),
      surroundings_(surroundingsIn(graph_, model, symmetry_)),
      evaluator_(graph_, nodesOf(surroundings_), model.parameters) {}

Program Observatory::program(int parameterCount) const {
    return {graph_, parameterCount, surroundings_};
}

Observer<double> Observatory::observerOf(const Population& source) const {
    return {source.charge / source.mass, inverseC2_, symmetry_.value_or(Symmetry<double>{{NAN, NAN, NAN}})};
}

Observation Observatory::observe(const Population& source, const Particle<double>& p, double time) {
    evaluator_.evaluate(p.x, time);
    const auto nodes = nodesOf(surroundings_);
    std::array<double, nodes.size()> values{};
    for (std::size_t i = 0; i < nodes.size(); ++i) values[i] = evaluator_[nodes[i]];
    const auto field = named<Surroundings<double>>(values);
    const Observer<double> observer = observerOf(source);
    Observation seen{};
    for (std::size_t i = 0; i < observableCount; ++i)
        seen.values[i] = toSi(Observable(i), source) * observer(Observable(i), p, field);
    return seen;
}

double Observatory::toSi(Observable what, const Population& source) {
    return what >= Observable::Energy ? source.mass : 1;
}

double Observatory::toShown(Observable what) const {
    const std::string& unit = observables()[std::size_t(what)].unit;
    return unit == "deg" ? 180 / constants::pi : unit.starts_with("eV") ? 1 / energyUnit_ : 1;
}

TableColumn Observatory::columnOf(Observable what) const {
    const auto& [name, label, unit] = observables()[std::size_t(what)];
    const bool angular = what == Observable::CanonicalMomentum && symmetry_ && symmetry_->spin != Vec3d{};
    return {name, label, normalized_ && unit != "deg" ? "" : angular ? "kg m²/s" : unit};
}

}  // namespace larmor
