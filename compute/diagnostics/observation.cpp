#include "diagnostics/observation.h"

#include <cmath>

#include "diagnostics/symmetry.h"

namespace larmor {
namespace {

FieldGraph observedField(const Model& model, const std::optional<Symmetry<double>>& symmetry) {
    FieldGraph field{model.field.graph, model.field.components};
    const Symmetry<double> motion = symmetry.value_or(Symmetry<double>{});
    // The motion is linear in the position: its value at the origin, and a slope along each axis.
    const auto componentsOf = [](const Vec3d& v) { return std::array{v.x, v.y, v.z}; };
    const std::array slopes{cross(motion.spin, {1, 0, 0}), cross(motion.spin, {0, 1, 0}),
                            cross(motion.spin, {0, 0, 1})};
    NodeId chi = Graph::zero;
    for (int i = 0; i < 3; ++i) {
        NodeId along = field.graph.constant(componentsOf(motion.at({}))[i]);
        for (int k = 0; k < 3; ++k)
            along =
                field.graph.make(Op::Add, along, (componentsOf(slopes[k])[i] * Symbol{field.graph, Graph::x + k}).id);
        chi = field.graph.make(Op::Add, chi, field.graph.make(Op::Multiply, along, model.potentials.vector[i]));
    }
    field.components[0] = model.potentials.electric;
    field.components[1] = model.potentials.gravity;
    field.components[2] = chi;
    return field;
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
      field_(observedField(model, symmetry_)),
      evaluator_(field_.graph, field_.components, model.parameters) {}

Observer<double> Observatory::observerOf(const Population& source) const {
    return {source.charge / source.mass, inverseC2_, symmetry_.value_or(Symmetry<double>{{NAN, NAN, NAN}})};
}

Observation Observatory::observe(const Population& source, const Particle<double>& p, double time) {
    evaluator_.evaluate(p.x, time);
    const auto value = [&](int i) { return evaluator_[field_.components[i]]; };
    const ScaledField<double> field{{value(0), value(1), value(2)}, {value(3), value(4), value(5)}};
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
