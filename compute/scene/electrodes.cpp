#include "scene/electrodes.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/import_cache.h"
#include "formula/evaluator.h"
#include "scene/electrode_formulas.h"
#include "scene/model.h"
#include "scene/wall_faces.h"
#include "support/text.h"

namespace larmor {
namespace {

/// A mesh has no role. A closed one is solid if it holds nothing, and hollow if it holds everything. Any other is a
/// sheet.
double sideOfMesh(const model::Wall& mesh, std::span<const model::Wall> electrodes, const Model& model) {
    if (IndexedMesh::owning(mesh.mesh)->winding() == 0) return 0;
    std::vector<Vec3d> places;
    for (const Population& source : model.sources) {
        const PositionSpec& position = source.spec.position;
        places.push_back(source.file ? source.file->states.front().x
                                     : position.origin +
                                           (position.shape == PositionSpec::Shape::Box ? 0.5 : 0.0) * position.size);
    }
    for (const model::Wall& other : electrodes) {
        if (&other == &mesh || (other.shape == WallShape::Plane && other.radius == 0)) continue;
        const Conductor conductor{other, IndexedMesh::owning(other.mesh)};
        places.push_back(other.mesh != nullptr
                             ? other.center + other.extent * conductor.mesh->cornersOf(0)[0]
                             : other.center +
                                   (conductor.isRound() ? other.radius * perpendicularTo(other.axis) : other.half));
    }
    const auto inside = std::ranges::count_if(places, [&](const Vec3d& place) { return encloses(mesh, place); });
    return inside == 0 ? 1 : inside == std::ssize(places) ? -1 : 0;
}

Conductor conductorOf(model::Wall shape) {
    if (shape.shape != WallShape::Revolved) return {shape, IndexedMesh::owning(shape.mesh)};
    const PlacedMesh faces = facesOf(shape, 0);
    model::Wall mesh = meshWall(*faces.mesh, faces.origin);
    mesh.side = shape.side;
    return {mesh, faces.mesh};
}

Place placeOfVoltage(const Scene& scene, std::size_t wall) {
    Place place = scene.walls[wall].voltage.place;
    if (place.key.empty()) place.key = fmt::format("wall.{}.voltage", wall);
    return place;
}

void checkContacts(const Assembly& assembly, std::span<const std::size_t> walls, std::span<const VoltageTerms> voltages,
                   const Scene& scene) {
    for (const auto& [a, b] : assembly.contacts) {
        const auto agrees = [](const VoltageTerms& one, const VoltageTerms& other) {
            return std::ranges::all_of(one, [&](const auto& term) {
                return std::abs(term.second - (other.contains(term.first) ? other.at(term.first) : 0)) <=
                       1e-12 * std::abs(term.second);
            });
        };
        if (agrees(voltages[a], voltages[b]) && agrees(voltages[b], voltages[a])) continue;
        const auto nameOf = [&](int i) { return labelOf(scene.walls[walls[i]], walls[i]); };
        std::string cause =
            fmt::format("{} and {} touch, but their voltages differ; leave a gap between them", nameOf(a), nameOf(b));
        for (const auto& [outer, inner] : {std::pair(a, b), std::pair(b, a)}) {
            const Conductor &one = assembly.conductors[outer], &other = assembly.conductors[inner];
            if (!one.mesh && one.shape.shape != WallShape::Tube && one.shape.side > 0 && !other.isEndless() &&
                one.footOf(other.shape.center).distance < -other.scale())
                cause = fmt::format("{} lies within the metal of {}; if that is hollow, give it role = \"container\"",
                                    nameOf(inner), nameOf(outer));
        }
        throw InputError(placeOfVoltage(scene, walls[b]), cause);
    }
}

std::shared_ptr<const SolvedElectrodes> solved(const std::vector<model::Wall>& shapes,
                                               const std::function<void(const Assembly&)>& check) {
    static ImportCache<std::vector<model::Wall>, SolvedElectrodes> cache;
    const auto found = cache.get(shapes, [&] {
        std::vector<Conductor> conductors(shapes.size());
        std::ranges::transform(shapes, conductors.begin(), conductorOf);
        const Assembly assembly(conductors, true);
        check(assembly);
        const WatchedImport solving("");
        SolvedElectrodes own{conductors, assembly, {assembly, solving.progress}};
        for (const GradedAxis& axis : own.solution.maps.axes) own.slabTables.push_back(slabTableOf(axis));
        return own;
    });
    check(found->assembly);
    return found;
}

}  // namespace

std::optional<Electrodes> addElectrodes(const Scene& scene, const Quantities& quantities, Model& model) {
    constexpr int mostTriangles = 1'000'000;
    Electrodes electrodes{};
    Graph& graph = model.field.graph;
    Scope scope = quantities.scope();
    scope.allowTime = true;
    std::vector<model::Wall> shapes;
    std::vector<VoltageTerms> voltages;
    for (std::size_t i = 0; i < scene.walls.size(); ++i) {
        if (!scene.walls[i].isElectrode()) continue;
        const Place place = placeOfVoltage(scene, i);
        if (model.walls[i].action == WallAction::Periodic)
            throw InputError(place, "a periodic box cannot have a voltage");
        if (model.walls[i].mesh != nullptr && model.walls[i].mesh->count > mostTriangles)
            throw InputError(place, "an electrode's mesh is past the limit of " + counted(mostTriangles, "triangle"));
        // In a graph of its own, so that no number that is typed changes the field's.
        Graph own = quantities.graph();
        const Expression voltage = parseFormula(scene.walls[i].voltage.text, place, scope, own, dimensions::voltage);
        checkDimension(voltage, dimensions::voltage, place);
        voltages.push_back(termsOf(own, voltage.node, quantities.parameters(), graph));
        if (!std::ranges::all_of(voltages.back(), [](const auto& term) { return std::isfinite(term.second); }))
            throw InputError(place, "this is not a finite number");
        electrodes.walls.push_back(i);
        model::Wall& shape = shapes.emplace_back(model.walls[i]);
        shape.action = {};
        if (shape.shape == WallShape::Plane) shape.side = 0;
    }
    if (shapes.empty()) return std::nullopt;
    for (model::Wall& shape : shapes) {
        if (shape.shape == WallShape::Mesh) shape.side = sideOfMesh(shape, shapes, model);
    }
    electrodes.solved =
        solved(shapes, [&](const Assembly& assembly) { checkContacts(assembly, electrodes.walls, voltages, scene); });
    writeElectrodeField(electrodes, voltages, model);
    return electrodes;
}

std::optional<double> Electrodes::capacitanceOf(std::size_t wall) const {
    const auto index = std::ranges::find(walls, wall) - walls.begin();
    const Assembly& assembly = solved->assembly;
    if (index == std::ssize(walls)) return std::nullopt;
    for (std::size_t i = 0; i < walls.size(); ++i) {
        const Conductor& conductor = assembly.conductors[i];
        if (assembly.groups[i] == assembly.groups[index] && (conductor.isEndless() || conductor.shape.side < 0))
            return std::nullopt;
    }
    return solved->solution.capacitances[assembly.groups[index]];
}

bool Electrodes::isMetalAt(const Vec3d& point) const {
    const Assembly& assembly = solved->assembly;
    const Vec3d offset = (1 / assembly.size) * (point - assembly.origin);
    const Vec3d own{dot(offset, assembly.axes[0]), dot(offset, assembly.axes[1]), dot(offset, assembly.axes[2])};
    return assembly.footOf(own).first.distance < 0;
}

std::vector<double> voltagesOf(const Model& model, double time) {
    std::vector<double> voltages(model.walls.size());
    if (!model.electrodes) return voltages;
    Evaluator evaluator(model.field.graph, model.electrodes->voltages, model.parameters);
    evaluator.evaluate({}, time);
    for (std::size_t i = 0; const std::size_t wall : model.electrodes->walls)
        voltages[wall] = evaluator[model.electrodes->voltages[i++]];
    return voltages;
}

ImportReport Electrodes::report(const Scene& scene) const {
    const auto& [conductors, assembly, solution, tables] = *solved;
    ImportReport report{counted(std::ssize(walls), "electrode")};
    if (assembly.isFlat()) return {report.format, {"They are endless planes, so their field is exact."}};
    std::string nodes;
    for (const GradedAxis& axis : solution.maps.axes)
        nodes += (nodes.empty() ? "" : " × ") + std::to_string(axis.coefficients());
    report.facts = {fmt::format("They are solved {}, with {} and a grid of {}.",
                                assembly.axial ? "about their common axis" : "in three dimensions",
                                counted(solution.unknowns, "unknown"), nodes),
                    fmt::format("Away from sharp edges, the potential is good to about {:g}% of a voltage.",
                                roundedToDigits(100 * solution.error(), 1))};
    for (std::size_t i = 0; i < walls.size(); ++i) {
        if (!conductors[i].mesh || scene.walls[walls[i]].shape.kind != "mesh") continue;
        const double side = conductors[i].shape.side;
        report.facts.push_back(fmt::format("The mesh of {} is {}.", labelOf(scene.walls[walls[i]], walls[i]),
                                           side > 0   ? "solid"
                                           : side < 0 ? "a hollow vessel"
                                                      : "a thin sheet"));
    }
    return report;
}

}  // namespace larmor
