#include "scene/collisions.h"

#include <algorithm>

#include "formula/evaluator.h"
#include "processes/process_kind.h"
#include "processes/radiation.h"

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

void addSpecies(const scene::Process& process, bool charged, const Quantities& quantities, Graph& graph,
                ProcessKind::Values& values) {
    const Place& place = process.place.place;
    if (quantities.normalized()) throw InputError(place, "these collisions need a scene in SI units");
    const Entry name = process["species"], charge = process["charge"], mass = process["mass"];
    if (name.text.empty() ? (charged && charge.text.empty()) || mass.text.empty()
                          : !charge.text.empty() || !mass.text.empty())
        throw InputError(place,
                         charged ? "give a species, or else a charge and a mass" : "give a species, or else a mass");
    const Species species = !name.text.empty()
                                ? (charged ? findSpecies(name) : findGas(name))
                                : Species{"", charged ? quantities.number(charge, dimensions::charge) : 0,
                                          quantities.positive(mass, dimensions::mass)};
    values["charge"] = graph.constant(species.charge);
    values["mass"] = graph.constant(species.mass);
}

ProcessKind::Values valuesOf(const scene::Process& process, const ProcessKind& kind, const Quantities& quantities,
                             Model& model) {
    using enum ProcessKind::Background;
    Graph& graph = model.field.graph;
    ProcessKind::Values values;
    if (kind.background != None) addSpecies(process, kind.background == Charged, quantities, graph, values);
    if (kind.background != None && model.backward)
        throw InputError(process.place.place, "collisions are random, and cannot be traced backward");
    for (const ProcessKind::Key& key : kind.keys) {
        const Entry entry = process[key.name];
        if (!key.choices.empty()) values[key.name] = graph.constant(double(key.choiceOf(entry.text)));
        if (!key.choices.empty() || (entry.text.empty() && !key.required)) continue;
        Scope scope = scopeOfProfiles(quantities, model);
        if (key.ofEnergy)
            scope.parameters.insert({"energy", Expression::exactly(ProcessKind::collisionEnergy, dimensions::energy)});
        const NodeId value = values[key.name] = profileOf(entry, key.dimension, scope, model);
        // The steps must resolve how it changes in space and time, at some one energy.
        model.processNodes.profiles.push_back(
            substitute(graph, value, {{ProcessKind::collisionEnergy, graph.constant(constants::elementaryCharge)}}));
    }
    return values;
}

/// Returns the heating by each entry.
std::vector<NodeId> addProcess(const ProcessKind& kind, std::span<const ProcessKind::Values> entries,
                               const Place& place, Model& model) {
    Graph& graph = model.field.graph;
    ProcessNodes& nodes = model.processNodes;
    const auto species = [&](SpeciesParameter which) { return graph.parameter(int(model.parameters.size()) + which); };
    ProcessFormulas formulas;
    try {
        if (kind.combine)
            formulas = kind.combine(graph, entries,
                                    {species(ChargeParameter), species(MassParameter), model.inverseC2(), model.field,
                                     model.stepAngle(), model.guidingCentres});
    } catch (const InputError& error) {
        throw InputError(place, error.cause());
    }
    for (const ProcessKind::Key& key : kind.keys) {
        if (!kind.combine && entries.front().contains(key.name))
            formulas.inputs.push_back(entries.front().at(key.name));
    }
    model.processes.push_back(&kind);
    nodes.inputs.insert(nodes.inputs.end(), formulas.inputs.begin(), formulas.inputs.end());
    nodes.rate = graph.make(Op::Add, nodes.rate, formulas.rate);
    return formulas.heating;
}

}  // namespace

void resolveCollisions(const Scene& scene, const Quantities& quantities, Model& model) {
    model.heating.resize(scene.processes.size());
    for (const ProcessKind& kind : processKinds()) {
        std::vector<ProcessKind::Values> entries;
        std::vector<std::size_t> numbers;
        for (std::size_t i = 0; i < scene.processes.size(); ++i) {
            if (scene.processes[i].type != kind.type || !scene.processes[i].enabled) continue;
            numbers.push_back(i);
            entries.push_back(valuesOf(scene.processes[i], kind, quantities, model));
        }
        const std::size_t together = kind.apart || !kind.combine ? 1 : entries.size();
        for (std::size_t first = 0; first < entries.size(); first += together) {
            const Place& place = scene.processes[numbers[first]].place.place;
            for (std::size_t i = first;
                 const NodeId heating : addProcess(kind, std::span(entries).subspan(first, together), place, model))
                model.heating[numbers[i++]] = heating;
        }
    }
    model.radiates = scene.run.radiation != Radiation::None;
    if (!model.radiates) return;
    const Place place{.key = "run.radiation"};
    if (model.normalized || !model.relativistic)
        throw InputError(place, "radiation needs a relativistic scene in SI units");
    addProcess(radiationReaction(), {}, place, model);
}

}  // namespace larmor
