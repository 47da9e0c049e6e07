#include "scene/collisions.h"

#include <algorithm>

#include "formula/evaluator.h"
#include "processes/process_kind.h"

namespace larmor {
namespace {

Scope scopeOfProfiles(const Quantities& quantities, Model& model) {
    Scope scope = quantities.scope();
    scope.allowPosition = scope.allowTime = true;
    if (const PlacedFile* equilibrium = firstEquilibrium(model.files)) {
        // Beyond an X-point the flux has the plasma's values again, but there is no plasma.
        const Symbol flux(model.field.graph, equilibrium->flux), psi(model.field.graph, equilibrium->psi);
        scope.parameters.insert({"psi", {(1 < flux).chooses(1 + abs(psi - 1), psi).id}});
    }
    return scope;
}

NodeId profileOf(const Entry& entry, const Dimension& dimension, const Scope& scope, Model& model) {
    Graph& graph = model.field.graph;
    const Expression value = parseFormula(entry.text, entry.place, scope, graph, dimension);
    if (dimension == dimensions::energy && value.dimension == dimensions::temperature)
        return (constants::boltzmann * Symbol(graph, value.node)).id;
    checkDimension(value, dimension, entry.place);
    if (dimension == dimensions::energy && !scope.normalized && !value.hasUnitsOf(dimension))
        throw InputError(entry.place, "this must carry a unit, as in \"1 keV\"");
    if (!graph[value.node].usesPosition && !graph[value.node].usesTime) {
        const double number = Evaluator(graph, {&value.node, 1}, model.parameters)[value.node];
        if (!std::isfinite(number)) throw InputError(entry.place, "this is not a finite number");
        if (number < 0) throw InputError(entry.place, "this cannot be negative");
    }
    return value.node;
}

void addSpecies(const scene::Process& process, const Quantities& quantities, Graph& graph,
                ProcessKind::Values& values) {
    const Place& place = process.place.place;
    if (quantities.normalized()) throw InputError(place, "these collisions need a scene in SI units");
    const Entry name = process["species"], charge = process["charge"], mass = process["mass"];
    if (name.text.empty() ? charge.text.empty() || mass.text.empty() : !charge.text.empty() || !mass.text.empty())
        throw InputError(place, "give a species, or else a charge and a mass");
    const Species species = name.text.empty() ? Species{"", quantities.number(charge, dimensions::charge),
                                                        quantities.positive(mass, dimensions::mass)}
                                              : findSpecies(name);
    values["charge"] = graph.constant(species.charge);
    values["mass"] = graph.constant(species.mass);
}

}  // namespace

void resolveCollisions(const Scene& scene, const Quantities& quantities, Model& model) {
    if (scene.processes.empty()) return;
    Graph& graph = model.field.graph;
    ProcessNodes& nodes = model.processNodes;
    const Scope scope = scopeOfProfiles(quantities, model);
    const auto species = [&](SpeciesParameter which) { return graph.parameter(int(model.parameters.size()) + which); };
    model.heating.resize(scene.processes.size());
    for (const ProcessKind& kind : processKinds()) {
        std::vector<ProcessKind::Values> entries;
        std::vector<std::size_t> numbers;
        for (std::size_t i = 0; i < scene.processes.size(); ++i) {
            const scene::Process& process = scene.processes[i];
            if (process.type != kind.type || !process.enabled) continue;
            numbers.push_back(i);
            ProcessKind::Values& values = entries.emplace_back();
            if (kind.hasSpecies) addSpecies(process, quantities, graph, values);
            if (kind.hasSpecies && model.backward)
                throw InputError(process.place.place, "collisions are random, and cannot be traced backward");
            for (const ProcessKind::Key& key : kind.keys) {
                if (process[key.name].text.empty() && !key.required) continue;
                nodes.profiles.push_back(values[key.name] = profileOf(process[key.name], key.dimension, scope, model));
                if (!kind.combine) nodes.inputs.push_back(nodes.profiles.back());
            }
            if (!kind.combine) model.processes.push_back(&kind);
        }
        if (!kind.combine || entries.empty()) continue;
        const ProcessFormulas formulas =
            kind.combine(graph, entries, {species(ChargeParameter), species(MassParameter), model.inverseC2()});
        model.processes.push_back(&kind);
        nodes.inputs.insert(nodes.inputs.end(), formulas.inputs.begin(), formulas.inputs.end());
        nodes.rate = graph.make(Op::Add, nodes.rate, formulas.rate);
        for (std::size_t i = 0; i < formulas.heating.size(); ++i) model.heating[numbers[i]] = formulas.heating[i];
    }
}

}  // namespace larmor
