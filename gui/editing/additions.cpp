#include "editing/additions.h"

#include <fmt/format.h>

#include "editing/body.h"
#include "editing/form_defaults.h"
#include "formats/openpmd/openpmd.h"
#include "scene/field_library.h"
#include "scene/file_keys.h"
#include "simulation/births.h"
#include "simulation/field_sampler.h"
#include "support/text.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

/// Round the coils, the solids and the sources; or the view, if nothing has a size.
Sphere apparatusOf(const Scene& scene, const Sphere& inView) {
    std::vector<Body> bodies = bodiesOf(scene);
    std::erase_if(bodies, [](const Body& body) { return body.thing.list == "wall" || body.reach() == 0; });
    if (std::ranges::all_of(bodies, [](const Body& body) { return body.thing.list == "source"; })) return inView;
    Sphere all{};
    for (const Body& body : bodies) all.center = all.center + (1.0 / double(bodies.size())) * body.center;
    for (const Body& body : bodies) {
        for (const Polyline& curve : body.outline(0)) {
            for (const Vec3d& point : curve) all.radius = std::max(all.radius, length(point - all.center));
        }
    }
    return all;
}

/// Along its axis, until it does not lie on another of its kind.
void moveClear(Scene& scene, const Thing& thing, const Sphere& inView) {
    for (std::size_t tries = 0; tries < thing.index; ++tries) {
        const std::optional<Body> body = bodyOf(scene, thing);
        if (!body || (thing.list == "field" && body->reach() == 0)) return;
        const double size = std::max(body->reach(), inView.radius / 10);
        const auto liesUnder = [&](const Body& other) {
            return other.thing.list == thing.list && other.thing != thing &&
                   length(other.center - body->center) < size / 10 &&
                   std::abs(other.reach() - body->reach()) < size / 10;
        };
        if (std::ranges::none_of(bodiesOf(scene), liesUnder)) return;
        move(scene, *body, roundDown125(2 * size) * body->axis);
    }
}

Source plainSource(const Scene& scene) {
    const auto typed = std::ranges::find_if(
        scene.sources, [](const Source& source) { return !source.species.text.empty() || !source.mass.text.empty(); });
    if (typed != scene.sources.end()) return {.species = typed->species, .charge = typed->charge, .mass = typed->mass};
    return scene.units == Units::Si ? Source{.species = {"proton"}} : Source{.charge = {"1"}, .mass = {"1"}};
}

Entry energyEntry(const Model& model, double energy) {
    return {withPrefix(roundedToDigits(energy, 2), model.normalized ? "" : "eV")};
}

/// To a thousandth of `size`.
std::vector<Entry> placeEntries(const Vec3d& place, double size) {
    const double step = roundDown125(size / 1000);
    const auto entry = [&](double value) {
        return Entry{fmt::format("{:.12g}", step * std::round(value / step) + 0.0)};
    };
    return {entry(place.x), entry(place.y), entry(place.z)};
}

Thing addCollision(Scene& scene, scene::Process process) {
    Thing thing{"collision", scene.processes.size()};
    scene.processes.push_back(std::move(process));
    keysAt(scene, thing.path());  // adds the other keys, as reading does
    return thing;
}

}  // namespace

double usualEnergy(const Model& model, const Vec3d& place, double size) {
    if (!model.sources.empty() && model.sources[0].spec.range.count > 0) {
        const Population& first = model.sources[0];
        const double own = first.mass *
                           kineticEnergyPerMass(Births(model).state(first.spec, 0, {}).u, model.inverseC2()) /
                           model.energyUnit();
        if (own > 0) return own;
    }
    const double chargeToMass = model.normalized ? 1 : constants::elementaryCharge / constants::protonMass;
    const double u = chargeToMass * length(FieldSampler(model).at(place, 0).magnetic) * size / 20;
    if (!(u > 0 && std::isfinite(u))) return model.normalized ? 0.5 : 1000;
    return roundDown125(kineticEnergyPerMass(Vec3d{u, 0, 0}, model.inverseC2()) / chargeToMass);
}

Scene emptyScene() {
    return {.view = {.trails = 6, .fieldLines = ShownFields::Both}};
}

Thing addField(Scene& scene, Field field, const Sphere& inView) {
    const bool first = scene.fields.empty();
    Thing thing{"field", scene.fields.size()};
    Field& added = scene.fields.emplace_back(std::move(field));
    const std::optional<Body> body = bodyOf(scene, thing);
    // A coil of a metre would be lost beside a planet.
    if (const double share = body ? body->reach() / inView.radius : 0;
        !first && share > 0 && (share < 0.05 || share > 5)) {
        for (const FieldModel::Setting& setting : fieldModel(added.model).settings) {
            if (setting.unit != "m") continue;
            const double usual = Quantities(scene).constant(settingOf({}, setting, scene.units));
            added.settings[setting.name] = {fmt::format("{:.3g}", usual * roundDown125(0.5 / share))};
        }
    }
    moveClear(scene, thing, inView);
    return thing;
}

Thing addSource(Scene& scene, const Model& model, const Sphere& inView) {
    Sphere room = apparatusOf(scene, inView);
    for (const Body& body : bodiesOf(scene)) {
        for (const model::Wall& shape : body.shapes) {
            if (shape.side > 0 && signedDistance(shape.shape, shape, room.center) < 0)
                room.center.x += 3 * body.reach();
        }
    }
    Source source = plainSource(scene);
    source.count = {"2000"};
    source.position =
        positionForms().kind("sphere").with({{"center", placeEntries(room.center, 10 * room.radius)},
                                             {"radius", {{fmt::format("{:g}", roundDown125(room.radius / 12))}}}});
    source.velocity =
        velocityForms()
            .kind("isotropic")
            .with({{"energy", std::vector(2, energyEntry(model, usualEnergy(model, room.center, room.radius)))}});
    scene.sources.push_back(source);
    Thing thing{"source", scene.sources.size() - 1};
    moveClear(scene, thing, inView);
    return thing;
}

Thing addSourcesIn(Scene& scene, const FileKeys& file) {
    Thing first{"source", scene.sources.size()};
    const std::string path = entryIn(file, "path").text;
    for (const std::string& group :
         formatOf(path) == FileFormat::OpenPmd ? openPmdContentsOf(path).species : std::vector<std::string>())
        scene.sources.emplace_back(Source{.name = group, .count = {}, .file = file}).file["group"] = {{group}};
    if (scene.sources.size() > first.index) return first;
    // A table does not say what its particles are.
    Source& source = scene.sources.emplace_back(plainSource(scene));
    source.count = {};
    source.file = file;
    return first;
}

Source aimedSource(const Scene& scene, const Model& model, const Sphere& inView, const Vec3d& start,
                   const Vec3d& direction, double speedShare) {
    Source source = plainSource(scene);
    source.name = fmt::format("aimed {}", 1 + std::ranges::count_if(scene.sources, [](const Source& other) {
                                              return other.name.starts_with("aimed");
                                          }));
    source.position = positionForms().kind("point").with({{"at", placeEntries(start, inView.radius)}});
    const double energy = usualEnergy(model, start, 3 * inView.radius) * speedShare * speedShare;
    source.velocity = velocityForms().kind("beam").with(
        {{"energy", {energyEntry(model, energy)}}, {"direction", placeEntries(unit(direction), 1)}});
    return source;
}

Thing addWall(Scene& scene, const Model& model, const Sphere& inView, const std::string& shape, WallAction action) {
    const Sphere room = apparatusOf(scene, inView);
    scene.walls.push_back(
        {.shape = wallRound(wallForms().kind(shape), model, {room.center, room.radius / 1.15}), .action = action});
    return {"wall", scene.walls.size() - 1};
}

Thing addMeshWall(Scene& scene, const std::string& path) {
    scene.walls.push_back({.shape = wallForms().kind("mesh").with({{"path", {{path}}}})});
    return {"wall", scene.walls.size() - 1};
}

Thing addSolid(Scene& scene, const Model& model, const Sphere& inView) {
    scene.solids.push_back({wallRound(wallForms().kind("sphere"), model, {inView.center, inView.radius / 6})});
    Thing thing{"solid", scene.solids.size() - 1};
    moveClear(scene, thing, inView);
    return thing;
}

Thing addNote(Scene& scene, scene::Note note, const Camera& camera) {
    // In a column to the left of the subject.
    const Vec3d offset =
        camera.radius * ((0.6 - 0.3 * double(scene.notes.size() % 5)) * camera.up() - 0.7 * camera.right());
    note.follows = scene.view.follow;
    std::ranges::copy(placeEntries(note.follows ? offset : camera.target + offset, 20 * camera.radius),
                      note.at.begin());
    scene.notes.push_back(note);
    return {"note", scene.notes.size() - 1};
}

Thing addPlasma(Scene& scene) {
    return addCollision(scene, {"coulomb",
                                {{"species", {scene.processes.empty() ? "electron" : "deuteron"}},
                                 {"density", {"1e19"}},
                                 {"temperature", {"1 keV"}}}});
}

Thing addGas(Scene& scene) {
    return addCollision(
        scene,
        {"gas",
         {{"species", {"He"}}, {"pressure", {"1 Pa"}}, {"temperature", {"300 K"}}, {"cross_section", {"3e-19 m^2"}}}});
}

Thing addTally(Scene& scene) {
    std::size_t number = 1;
    const auto name = [&] { return fmt::format("tally {}", number); };
    while (std::ranges::count(plotNamesOf(scene), name()) > 0) ++number;
    scene.tallies.push_back({.name = {name()},
                             .wall = {scene.walls.empty() ? "" : "0"},
                             .axes = {{.of = {scene.walls.empty() ? "z" : "t"}}}});
    if (scene.diagnostics.plots.size() < plotLimit) scene.diagnostics.plots.push_back(name());
    return {"tally", scene.tallies.size() - 1};
}

Thing addMeasure(Scene& scene) {
    scene.measures.push_back({.name = "Mean speed", .of = {"speed"}, .unit = {scene.units == Units::Si ? "km/s" : ""}});
    return {"measure", scene.measures.size() - 1};
}

Thing addPlot(Scene& scene, const std::string& plot) {
    if (scene.diagnostics.plots.size() == plotLimit)
        throw InputError("there is room for " + counted(plotLimit, "plot"));
    scene.diagnostics.plots.push_back(plot);
    return {"plot", scene.diagnostics.plots.size() - 1};
}

Thing addCopy(Scene& scene, const Thing& thing, const Sphere& inView) {
    Thing copy = duplicate(scene, thing);
    moveClear(scene, copy, inView);
    return copy;
}

void chooseKind(Scene& scene, const Model& model, const std::string& path, std::size_t chosen) {
    const std::vector<std::string> parts = splitAt(path, '.');
    const Words words = std::get<Words>(keyAt(keysOf(scene), path).value);
    if (words.get() == std::vector{chosen}) return;
    const Thing thing{parts[0], std::stoul(parts[1])};
    if (thing.list == "source") {
        Source& source = scene.sources[thing.index];
        if (parts[2] == "position")
            source.position = similarPosition(positionForms().kinds[chosen], model, model.sources[thing.index]);
        if (parts[2] == "velocity")
            source.velocity = similarVelocity(velocityForms().kinds[chosen], model, model.sources[thing.index]);
    } else if (thing.list == "wall" || thing.list == "solid") {
        const std::optional<Body> last = bodyOf(scene, thing);
        const double size = !last || last->reach() == 0
                                ? apparatusOf(scene, {{}, model.view.pose.radius.value_or(1)}).radius
                            : last->shapes[0].shape == WallShape::Box ? last->reach() / std::sqrt(3.0)
                                                                      : last->shapes[0].radius;
        const Form shape = wallRound(wallForms().kinds[chosen], model, {last ? last->center : Vec3d{}, size / 1.2});
        if (thing.list == "solid") return void(scene.solids[thing.index].shape = shape);
        scene::Wall& wall = scene.walls[thing.index];
        wall.shape = shape;
        wall.direction = Crossings::Both;
        if (wall.action != WallAction::Reflect) wall.action = WallAction::Absorb;
    } else {
        words.set({chosen});
    }
}

}  // namespace larmor
