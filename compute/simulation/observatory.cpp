#include "simulation/observatory.h"

#include <algorithm>
#include <cmath>

#include "simulation/symmetry.h"

namespace larmor {
namespace {

using Symbols = std::array<Symbol, 3>;

Symbol dotOf(const Symbols& a, const Symbols& b) {
    const Symbol first = a[0] * b[0], second = first + a[1] * b[1];  // one order of the nodes, for any compiler
    return second + a[2] * b[2];
}

Symbols crossOf(const Symbols& a, const Symbols& b) {
    const auto part = [&](int j, int k) {
        const Symbol first = a[j] * b[k];
        return first - a[k] * b[j];
    };
    return {part(1, 2), part(2, 0), part(0, 1)};
}

/// The observables in their order, and then the charge, the mass and the source's number, which are parameters after
/// the model's; and then the heating. One is not a number where it has no meaning, as the pitch angle has none where B
/// = 0.
std::array<NodeId, ParticleFormulas::Age> inputsIn(Graph& graph, const Model& model,
                                                   const std::optional<Symmetry>& symmetry) {
    const auto symbol = [&](NodeId id) { return Symbol{graph, id}; };
    const auto three = [&](const NodeId* ids) { return Symbols{symbol(ids[0]), symbol(ids[1]), symbol(ids[2])}; };
    const auto fixed = [&](const Vec3d& v) {
        return three(std::array{graph.constant(v.x), graph.constant(v.y), graph.constant(v.z)}.data());
    };
    const auto angle = [&](Symbol up, Symbol across) { return symbol(graph.make(Op::Atan2, up.id, across.id)); };
    const auto own = [&](int index) { return symbol(graph.parameter(int(model.parameters.size()) + index)); };
    const Symbol charge = own(ChargeParameter), mass = own(MassParameter), source = own(SpeciesParameters),
                 undefined = symbol(graph.constant(NAN));
    const Symbols place = three(std::array{Graph::x, Graph::y, Graph::z}.data());
    const Symbols u = three(std::array{Graph::ux, Graph::uy, Graph::uz}.data());
    const Symbols magnetic = three(&model.field.components[3]);
    const auto& [x, y, z] = place;

    const Symbol u2 = dotOf(u, u), b2 = dotOf(magnetic, magnetic), r2 = dotOf({x, y, z.like(0)}, place);
    const Symbol gamma = power(1 + model.inverseC2() * u2, 0.5), inverseB = power(b2, -0.5);
    const Symbols sideways = crossOf(u, magnetic);
    const Symbol along = b2.id == Graph::zero ? undefined : dotOf(u, magnetic) * inverseB;
    const Symbol across2 = b2.id == Graph::zero ? undefined : dotOf(sideways, sideways) / b2;
    const Symbol energy = mass * (u2 / (gamma + 1));  // (γ − 1)mc², in a form that does not cancel
    const Symbol electric = energy + charge * symbol(model.potentials.electric);

    const Symbol momentum = [&] {
        if (!symmetry) return undefined;
        const Symbols turn = crossOf(fixed(symmetry->spin), place), origin = fixed(symmetry->at({}));
        const Symbols motion{origin[0] + turn[0], origin[1] + turn[1], origin[2] + turn[2]};
        // A guiding centre carries only the part of u along B.
        Symbol gyrates = charge.like(double(!model.guidingCentres));
        for (const Population& each : model.sources) {
            if (model.guidingCentres && each.fullOrbit)
                gyrates = gyrates + source.of(Op::Equal, source.like(each.spec.index));
        }
        const Symbol mechanical = mass * gyrates.chooses(dotOf(motion, u), along * inverseB * dotOf(motion, magnetic));
        return mechanical + charge * dotOf(motion, three(model.potentials.vector.data()));
    }();
    const PlacedFile* equilibrium = firstEquilibrium(model.files);
    const Symbol perRadius = power(r2, -0.5) / gamma;

    const std::array all{x,
                         y,
                         z,
                         power(r2, 0.5),
                         angle(y, x),
                         power(dotOf(place, place), 0.5),
                         u[0] / gamma,
                         u[1] / gamma,
                         u[2] / gamma,
                         dotOf({x, y, z.like(0)}, u) * perRadius,
                         crossOf(place, u)[2] * perRadius,
                         power(u2, 0.5) / gamma,
                         along / gamma,
                         power(across2, 0.5) / gamma,
                         angle(power(across2, 0.5), along),
                         power(b2, 0.5),
                         energy,
                         electric + mass * symbol(model.potentials.gravity),
                         0.5 * mass * across2 * inverseB,
                         momentum,
                         symbol(Graph::time),
                         equilibrium != nullptr ? symbol(equilibrium->psi) : undefined,
                         model.potentials.complete ? symbol(model.potentials.electric) : undefined,
                         charge,
                         mass,
                         source};
    std::array<NodeId, ParticleFormulas::Age> nodes{};
    std::ranges::copy(model.heating, std::ranges::transform(all, nodes.begin(), &Symbol::id).out);
    return nodes;
}

}  // namespace

Observatory::Observatory(const Model& model, const Plan& plan)
    : normalized_(model.normalized),
      symmetry_(findSymmetry(model, plan)),
      parameters_(model.parameters),
      graph_(model.field.graph),
      inputs_(inputsIn(graph_, model, symmetry_)),
      evaluator_(graph_, inputs_, parametersFor({})) {}

std::vector<double> Observatory::parametersFor(const Population& source) const {
    std::vector<double> all = parameters_;
    all.insert(all.end(), {source.charge, source.mass, double(source.spec.index)});
    return all;
}

Observation Observatory::observe(const Population& source, const Particle<double>& p, double time) {
    if (std::exchange(source_, source.spec.index) != source.spec.index) evaluator_.setParameters(parametersFor(source));
    evaluator_.evaluate(p.x, time, p.u);
    Observation seen{};
    for (std::size_t i = 0; i < observableCount; ++i) seen.values[i] = evaluator_[inputs_[i]];
    for (int i = 0; i < processLimit; ++i) seen.heating[i] = evaluator_[inputs_[ParticleFormulas::Heating + i]];
    return seen;
}

NodeId Observatory::copyInto(Graph& graph, const ParticleFormulas& formulas, NodeId formula) const {
    std::vector<NodeId> copyOf(formulas.graph.size());
    for (const NodeId id : formulas.graph.reachableFrom({&formula, 1})) {
        const Node& node = formulas.graph[id];
        const auto [a, b, c] = node.operands;
        const std::optional<ParticleFormulas::Input> input = formulas.inputAt(id);
        copyOf[id] = input                      ? inputs_.at(*input)
                     : node.op == Op::Parameter ? graph.parameter(int(node.value))
                     : node.op == Op::Constant  ? graph.constant(node.value)
                                                : graph.make(node.op, copyOf[a], copyOf[b], copyOf[c]);
    }
    return copyOf[formula];
}

Program Observatory::compile(const ParticleFormulas& formulas, std::span<const Output> outputs) const {
    Graph graph = graph_;
    std::vector<NodeId> roots;
    for (const auto& [formula, delayed] : outputs) {
        const NodeId copy = copyInto(graph, formulas, formula);
        const NodeId time = graph.make(Op::Add, Graph::time, delayed ? Graph::delay : Graph::zero);
        roots.push_back(substitute(graph, copy, {{Graph::time, time}}));
    }
    return {std::move(graph), int(parametersFor({}).size()), std::span<const NodeId>(roots)};
}

FieldGraph Observatory::fieldWatching(const Model& model, std::span<const model::Tally::Axis> axes,
                                      double radiansInABin) const {
    FieldGraph field = model.field;
    Graph& graph = field.graph = graph_;
    const auto isOfTheParticle = [&](NodeId id) {
        return id == Graph::ux || id == Graph::uy || id == Graph::uz ||
               (graph[id].op == Op::Parameter && graph[id].value >= double(parameters_.size()));
    };
    for (const model::Tally::Axis& axis : axes) {
        const Symbol own(graph, copyInto(graph, model.formulas, axis.of));
        if (!axis.range || std::ranges::any_of(graph.reachableFrom({&own.id, 1}), isOfTheParticle)) continue;
        const auto [low, high] = *axis.range;
        const Symbol share = ((axis.like ? toShown(*axis.like) : 1) / low) * own;
        const Symbol within = share.of(Op::Max, share.like(1)).of(Op::Min, share.like(high / low));
        field.edges.push_back(((radiansInABin * axis.bins / std::log(high / low)) * within.of(Op::Log)).of(Op::Sin).id);
    }
    return field;
}

std::string Observatory::unitOf(Observable what) const {
    const std::string& unit = infoOf(what).unit;
    const bool angular = what == Observable::CanonicalMomentum && symmetry_ && symmetry_->spin != Vec3d{};
    return normalized_ && unit != "deg" ? "" : angular ? "kg m²/s" : unit;
}

}  // namespace larmor
