#include "scene/particle_formulas.h"

#include <algorithm>

namespace larmor {

Unit unitOf(const Entry& unit, bool normalized) {
    Graph graph;
    const Expression size = parseFormula("1 " + unit.text, unit.place, {.normalized = normalized}, graph);
    return {graph[size.node].value, size.dimension};
}

ParticleFormulas::ParticleFormulas(const Quantities& quantities, bool hasFlux, int collisions)
    : graph(quantities.graph()),
      scope_(quantities.scope()),
      parameterCount_(int(quantities.parameters().size())),
      hasFlux_(hasFlux),
      collisions_(collisions) {}

Dimension ParticleFormulas::dimensionOf(Observable what) const {
    return unitOf({infoOf(what).unit}, false).dimension;
}

Expression ParticleFormulas::parse(const Entry& entry, Use use, const std::optional<Dimension>& wanted) {
    Scope scope = scope_;
    const auto name = [&](const std::string& text, int input, const Dimension& dimension, bool known) {
        const NodeId node = nodeOf(Input(input));
        scope.parameters.insert({text, known && use == Use::Observer && !scope.normalized
                                           ? Expression::exactly(node, dimension)
                                           : Expression{.node = node, .literal = dimension}});
    };
    for (int i = 0; i < int(observableCount); ++i) {
        const bool known = Observable(i) != Observable::CanonicalMomentum;  // it may be angular
        name(observables()[i].name, i, dimensionOf(Observable(i)), known);
        name(observables()[i].name + "_0", AtBirth + i, dimensionOf(Observable(i)), known);
    }
    name("q", Charge, dimensions::charge, true);
    name("m", Mass, dimensions::mass, true);
    name("age", Age, dimensions::time, true);
    NodeId heating = Graph::zero;
    for (int i = 0; i < collisions_; ++i) {
        name("heating_" + std::to_string(i), Heating + i, dimensions::energy * dimensions::frequency, true);
        heating = graph.make(Op::Add, heating, nodeOf(Input(Heating + i)));
    }
    if (collisions_ > 0) {
        Expression all = scope.parameters.at("heating_0");
        all.node = heating;
        scope.parameters.insert({"heating", all});
    }
    const Expression formula = parseFormula(entry.text, entry.place, scope, graph, wanted);
    for (const Input input : inputsOf(formula.node)) {
        if (input < Charge || input >= AtBirth) require(Observable(input % AtBirth), entry.place);
    }
    if (use == Use::Observer && usesPast(formula.node))
        throw InputError(entry.place, "only a [[measure]] can use a particle's age, or its values at birth");
    return formula;
}

NodeId ParticleFormulas::parseCondition(const Entry& entry) {
    const NodeId condition = parse(entry, Use::Observer).node;
    const auto compares = [&](NodeId id) { return graph[id].op >= Op::Less && graph[id].op <= Op::Equal; };
    if (condition != Graph::zero && std::ranges::none_of(graph.reachableFrom({&condition, 1}), compares))
        throw InputError(entry.place, "this must be a condition on the particle, such as \"energy < 100 keV\"");
    return condition;
}

std::optional<ParticleFormulas::Input> ParticleFormulas::inputAt(NodeId id) const {
    if (graph[id].op != Op::Parameter || graph[id].value < parameterCount_) return std::nullopt;
    return Input(int(graph[id].value) - parameterCount_);
}

std::vector<ParticleFormulas::Input> ParticleFormulas::inputsOf(NodeId formula) const {
    std::vector<Input> inputs;
    for (const NodeId id : graph.reachableFrom({&formula, 1})) {
        if (const std::optional<Input> input = inputAt(id)) inputs.push_back(*input);
    }
    return inputs;
}

bool ParticleFormulas::usesPast(NodeId formula) const {
    return std::ranges::any_of(inputsOf(formula), [](Input input) { return input >= Age; });
}

void ParticleFormulas::require(Observable what, const Place& place) const {
    if (what == Observable::Flux && !hasFlux_)
        throw InputError(place, "psi needs a field from a G-EQDSK file or a VMEC wout file, and the scene has none");
}

}  // namespace larmor
